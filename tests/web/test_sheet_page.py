"""A GM fills in sheets and house rules in the browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from web.drafts import DraftClient
from web.test_library import build_png

import fracas

BLOCKS = Path(__file__).parent.parent / "files" / "stat_blocks"


class SheetFormPage:
    """The page of a blank draft, and the form that is open on it."""

    def __init__(self, serve, visit, game):
        self.table = serve()
        self.draft = DraftClient(self.table.gm, name=game)
        self.page = visit(f"{self.table.gm.url}#prepare/{self.draft.state['id']}")
        self.box, self.keys = self.page.at("#form"), self.page.page.keyboard

    def get_field(self, label, within=None):
        box = self.box.get_by_role("group", name=within, exact=True) if within else self.box
        return (
            box.locator("label")
            .filter(has=self.page.page.get_by_text(label, exact=True))
            .locator("input, select")
            .first
        )

    def create_creature(self, name, hp=20):
        self.page.get_button("New creature").click()
        self.get_field("Name").fill(name)
        self.box.get_by_label(re.compile("^(Hit points|Wounds)$")).fill(str(hp))

    def pick_entry(self, heading, typed, offer=None):
        self.page.get_button(f"Add to {heading}").click()
        self.keys.type(typed)
        if offer:
            self.page.get_button(offer, "#form .offers").click()
        else:
            self.keys.press("Enter")

    def save_sheet(self, button="Save"):
        self.page.get_button(button, "#form").click()
        expect(self.box).to_be_hidden()
        self.draft.state = self.table.gm.get("draft", id=self.draft.state["id"]).json()
        return self.draft.state


@pytest.mark.parametrize("game", ["saga", "startroid", "dodge-parry", "crusade"])
def test_a_blank_character_is_given_weapons_a_skill_and_a_feat(serve, visit, game):
    form = SheetFormPage(serve, visit, game)
    offers = form.table.gm.get("sheet/form", draft=form.draft.state["id"]).json()["form"]["offers"]
    kind = "feats" if offers["feats"] else "talents"
    weapon, feat = offers["stock weapons"][0], offers[kind][0]
    form.create_creature("Ann")
    form.pick_entry("Weapons", weapon["name"])
    form.pick_entry("Weapons", "Old Faithful")
    form.get_field("Damage", "Old Faithful").fill("lots")
    expect(form.box.locator(".entry:not(.compound):has(> .problem)")).to_contain_text("Damage")
    form.get_field("Damage", "Old Faithful").fill("2d6+1")
    form.pick_entry("Skills", "Juggling")
    form.keys.type("10")
    form.pick_entry(kind.capitalize(), feat["name"])
    expect(form.box).to_contain_text(feat["text"])
    expect(form.box).not_to_contain_text(re.compile("[{}_]|null|undefined"))
    entry = form.save_sheet()["creatures"][0]["entry"]
    assert entry["weapons"] == [weapon["id"], {"id": "old-faithful", "damage": "2d6+1"}]
    assert (entry["skills"], entry[kind]) == ({"juggling": 10}, [feat["id"]])

    form.draft.start_fight()
    form.page.page.goto(form.table.gm.url)
    form.page.get_button("Sheet", "#creature").click()
    form.get_field("Hit points left").fill("4")
    form.page.get_button("Remove Old faithful").click()
    form.page.press_button("Save", "#form")
    assert form.table.gm.state["combatants"]["ann"]["hp"] == 4
    expect(form.page.at("#log")).not_to_contain_text("{")


def test_abilities_of_ones_own_work_in_the_fight(serve, visit):
    form = SheetFormPage(serve, visit, "dodge-parry")
    form.create_creature("Ann")
    form.pick_entry("Feats", "Wary", "Your own: a bonus to something")
    form.get_field("Bonus", "Wary").fill("3")
    form.get_field("To", "Wary").select_option(label="Dodge")
    dodge = form.box.locator(".derived div", has_text="Dodge").locator("dd")
    expect(dodge).to_have_text("13")
    form.page.get_button("Add: Only when").click()
    form.page.get_button("More for Only when").click()
    form.page.get_button("The attack is", "#form .offers").click()
    form.pick_entry("The attack is", "ranged")
    expect(dodge).to_have_text("10")
    form.pick_entry("Items", "Salve", "Your own: an action that heals")
    form.get_field("Heals", "Salve").fill("5")
    form.pick_entry("Talents", "Trip up", "Your own: an effect on a hit")
    form.get_field("Gives the condition", "Trip up").select_option(label="Prone")
    form.pick_entry("Weapons", "club")
    define = form.save_sheet()["data"]["define"]
    assert define["feats"][0]["modifiers"] == [
        {"to": "dodge", "value": 3, "when": {"kind": ["ranged"]}}
    ]
    assert define["talents"][0]["triggers"] == [{"on": "hit", "effects": [{"condition": "prone"}]}]
    form.draft.start_fight()
    form.table.gm.post_action("gm damage ann 8")
    assert (
        form.table.gm.post_action("ann use salve ann", force=True)["combatants"]["ann"]["hp"] == 17
    )


def test_leaving_a_changed_sheet_asks_first(serve, visit):
    form = SheetFormPage(serve, visit, "saga")
    form.page.get_button("New creature").click()
    expect(form.box).to_be_visible()
    form.page.page.mouse.click(5, 400)
    expect(form.box).to_be_hidden()
    form.create_creature("Ann")
    form.page.page.mouse.click(5, 400)
    form.page.get_button("Keep editing").click()
    for _ in range(3):
        form.keys.press("Escape")
    expect(form.get_field("Name")).to_have_value("Ann")
    assert form.save_sheet("Discard them")["creatures"] == []


def test_a_pasted_stat_block_fills_the_sheet_and_says_what_it_left(serve, visit):
    text = (BLOCKS / "saga-long.txt").read_text(encoding="utf-8")
    read = fracas.import_stat_blocks("saga", text)
    form = SheetFormPage(serve, visit, "saga")
    form.page.get_button("New creature").click()
    form.page.get_button("Paste a stat block").click()
    form.box.get_by_label("Stat block").fill("Once upon a time")
    form.page.get_button("Fill in the sheet").click()
    expect(form.box.locator(".pasting .problem")).to_be_visible()
    form.box.get_by_label("Stat block").fill(text)
    form.page.get_button("Fill in the sheet").click()
    expect(form.box.locator(".unread q")).to_have_text([line.text for line in read.unread])
    expect(form.get_field("Hit points")).to_have_value(str(read.combatants[0]["hp"]))
    assert form.save_sheet()["creatures"][0]["name"] == read.combatants[0]["name"]


def test_house_rules_are_marked_and_saved(serve, visit):
    form = SheetFormPage(serve, visit, "dodge-parry")
    form.page.get_button("House rules").click()
    form.get_field("What each DC starts from.").fill("8")
    form.get_field("Half damage rounds up.").check()
    form.get_field("Tower").fill("4")
    form.page.get_button("Only changed").click()
    expect(form.box.locator(".option.changed")).to_have_count(3)
    form.page.get_button("Reset: Half damage rounds up.").click()
    options = form.save_sheet()["data"]["options"]
    assert (sorted(options), options["shield_bonuses"]["tower"]) == (
        ["dc_base", "shield_bonuses"],
        4,
    )


def test_a_creature_with_a_picture_is_kept_and_five_are_dropped(serve, visit):
    form = SheetFormPage(serve, visit, "startroid")
    page = form.page
    form.create_creature("Ann")
    form.save_sheet("Save to the party")
    expect(page.at(".shelved .present")).to_contain_text("Ann")
    form.create_creature("Goblin", 7)
    picture = {"name": "goblin.png", "mimeType": "image/png", "buffer": build_png("green")}
    form.box.locator("[type=file]").set_input_files(picture)
    expect(form.box.locator(".portrait img")).to_have_js_property("naturalWidth", 160)
    form.save_sheet("Save to the bestiary")

    page.page.get_by_label("Search the creatures").fill("gobl")
    expect(page.at(".recruit")).to_have_count(1)
    page.page.get_by_label("How many", exact=True).fill("5")
    page.get_button("Goblin", ".recruits").click()
    page.at("#plan").click()
    expect(page.at("#plan-tokens .likeness")).to_have_count(6)

    form.create_creature("Goblin", 9)
    page.get_button("Save to the bestiary").click()
    hit_points = [creature["hp"] for creature in form.save_sheet("Replace that sheet")["creatures"]]
    assert sorted(hit_points) == [9] * 7 + [20]
