"""One table with a GM's laptop and a player's phone, which a module's tests share."""

import json
from functools import cached_property

from web.pages import PHONE, TablePage
from web.tables import RunningTable, build_duel

import fracas

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PORTRAIT_VIEWPORT = {"width": 360, "height": 700}


def load_example(ruleset):
    """Return the example of `ruleset`, with its first side renamed to the phone's: "party"."""
    data = json.loads(json.dumps(fracas.load(fracas.example(ruleset)).source))
    first_side = data["combatants"][0]["side"]
    for combatant in data["combatants"]:
        if combatant.get("side") == first_side:
            combatant["side"] = "party"
    return data


class Room:
    def __init__(self, browser, directory):
        self.browser, self.table = browser, RunningTable(directory, build_duel())
        self.gm, self.player = self.table.gm, self.table.seats["party"]
        self.pages = []

    def _open_page(self, seat, device):
        context = self.browser.new_context(reduced_motion="reduce", **device)
        self.pages.append(TablePage(context.new_page(), seat.url))
        return self.pages[-1]

    @cached_property
    def _laptop(self):
        return self._open_page(self.gm, LAPTOP)

    @cached_property
    def _phone(self):
        return self._open_page(self.player, PHONE | {"viewport": PORTRAIT_VIEWPORT})

    def start_fight(self, encounter, *commands):
        """Start `encounter` with reactions set to "never", and apply `commands`."""
        response = self.gm.upload_files({"scene.yaml": json.dumps(encounter).encode()})
        assert response.status_code == 200, response.text
        self.gm.post("reactions", creatures=list(self.gm.state["combatants"]), react="never")
        for command in commands:
            self.gm.post_action(command)

    def act_with_dice(self, command, *rolls):
        """Send `command` as the GM, and answer its dice questions with `rolls`."""
        self.gm.post_action(command, ask_dice=True)
        for roll in rolls:
            self.gm.post_action(f"answer {roll}")
        assert self.gm.state["question"] is None

    def show_laptop(self):
        page = self._wait_for_revision(self._laptop)
        page.page.mouse.move(0, 0)
        return page

    def show_phone(self, size=PORTRAIT_VIEWPORT):
        page = self._phone
        page.page.set_viewport_size(size)
        page.get_button("Act", "#tabs").tap()
        return self._wait_for_revision(page)

    def _wait_for_revision(self, page):
        stamp = self.gm.get_stamp()
        page.at(
            f'#table[data-fight="{stamp["fight"]}"][data-revision="{stamp["revision"]}"]'
        ).wait_for()
        page.at("#dock #more").wait_for()
        return page

    def read_last_command(self):
        with fracas.open_fight(self.table.server.table.path) as fight:
            return fight.log(last=1)[0].command

    def close(self):
        for page in self.pages:
            page.page.context.close()
        self.table.stop()
        assert [error for page in self.pages for error in page.errors] == []
