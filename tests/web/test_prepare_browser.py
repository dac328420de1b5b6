"""Preparing, and the start page, in a real browser."""

import pytest
from playwright.sync_api import expect
from web.prepare_page import DESKTOP, PreparePage, draw_grid_image
from web.tables import build_duel

import fracas
from fracas.files.pictures import resampling
from fracas.files.yaml_writer import format_yaml


def test_a_likely_grid_is_picked_on_a_scaled_down_picture(serve, visit, monkeypatch):
    monkeypatch.setattr(resampling, "MAX_OUTPUT_PIXELS", 160_000)
    table = serve()
    plan = PreparePage(visit(table.gm.url, **DESKTOP))
    plan.create_draft("dodge-parry")
    plan.choose_picture("cellar.png", draw_grid_image(20, 20))
    expect(plan.at('.grid-suggestions [aria-pressed="true"]')).to_have_text("20 × 20 squares")
    plan.button("10 × 10 squares", "#dialog").click()
    expect(plan.page.get_by_label("Square, in pixels")).to_have_value("80")
    plan.press_button("Use this map", "#dialog")
    plan.save_as("Cellar")
    board = fracas.load(table.directory / "cellar.yaml").board
    assert (board.width, board.height) == (10, 10)


def test_a_grid_is_lined_up_by_eye_and_drawn_on(serve, visit):
    table = serve()
    plan = PreparePage(visit(table.gm.url, **DESKTOP))
    plan.create_draft("dodge-parry")
    plan.choose_picture("cellar.png", draw_grid_image(15, 10))
    square = plan.page.get_by_label("Square, in pixels")
    assert float(square.input_value()) == pytest.approx(40, abs=0.1)

    # The small dot goes 10 pixels right, and the large one, 7 squares on, 70 pixels further out.
    square.fill("40")
    for start, end in (((300, 100), (310, 100)), ((330, 320), (400, 390))):
        plan.drag_pointer(
            plan.locate_square(start, ".line-up", 1), plan.locate_square(end, ".line-up", 1)
        )
    plan.press_button("Use this map", "#dialog")
    plan.add_creature("Footpad", "party", "B2")
    plan.drag_between("B2", "C2")
    plan.pick_tool("Terrain", "Wall")
    plan.drag_between("A2", "D2")
    plan.pick_tool("Walls")
    plan.drag_between((6.1, 0.2), (5.8, 5.1))
    plan.pick_tool("Window")
    plan.drag_between((6, 2), (6, 3))
    plan.pick_tool("Erase")
    plan.click_square((6.1, 4))
    with plan.expect_change():
        plan.page.keyboard.press("Control+z")
    plan.click_square((6.1, 1))
    plan.save_as("The cellar")

    encounter = fracas.load(table.directory / "the-cellar.yaml")
    board = encounter.board
    assert (board.width, board.height, encounter.sheets[0].at) == (12, 8, (2, 1))
    assert "".join(board.get_terrain((x, 1)).char for x in range(5)) == "##.#."
    assert [wall.to_squares() for wall in board.walls] == [(6, 3, 6, 5)]
    assert [(door.id, door.segment.to_squares()) for door in board.doors] == [
        ("window-1", (6, 2, 6, 3))
    ]


def test_back_reload_and_a_file_with_comments(serve, visit):
    table = serve(build_duel())
    alone = build_duel() | {"name": "Alone", "combatants": build_duel()["combatants"][:1]}
    (path := table.directory / "alone.yaml").write_text(noted := f"# Hers\n{format_yaml(alone)}")
    page = visit(table.gm.url, **DESKTOP)
    plan = PreparePage(page)
    page.get_button("Other fights").click()
    page.at("[aria-label=Encounters]").get_by_text("Alone").click()
    plan.select_creature("Mira")
    plan.press_button("Hidden")
    page.page.reload()
    expect(page.at("#plan .unrevealed")).to_have_count(1)
    page.get_button("Save", "#prepare").click()
    expect(page.at("#dialog")).to_contain_text("has comments")
    plan.press_button("Save as a new file", "#dialog")
    assert path.read_text() == noted
    assert fracas.load(table.directory / "alone-2.yaml").sheets[0].hidden

    page.page.go_back()
    expect(page.at("[aria-label=Fights] small")).to_contain_text("Dodge parry · Round 1")
    page.get_button("Rename Duel").click()
    page.at("#dialog input").fill("<b>Dawn</b>")
    page.get_button("Rename", "#dialog").click()
    page.get_button("Delete Alone").first.click()
    expect(page.at("[aria-label=Encounters] .file")).to_have_count(1)
    page.get_button("Undo", "#start").click()
    expect(page.at("[aria-label=Encounters] .file")).to_have_count(2)
    page.page.go_back()
    expect(page.get_token("mira")).to_be_visible()
    expect(page.at("#header h1")).to_contain_text("<b>Dawn</b>")


def test_a_copy_of_a_hidden_creature_can_be_seen_and_back_spares_a_sheet(serve, visit):
    table = serve(build_duel(hidden=True))
    page = visit(table.gm.url, **DESKTOP)
    page.get_button("Add a creature").click()
    page.at("#dialog [name=like]").select_option("orc")
    page.at("#dialog [name=side]").fill("horde")
    page.get_button("Choose a square").click()
    with page.expect_change():
        page.click_square("A4")
    assert [*table.seats["party"].state["combatants"]] == ["mira", "orc-2"]

    page.get_button("Other fights").click()
    page.get_button("Back to Duel").click()
    page.get_button("Sheet", "#creature").click()
    page.at("#form").get_by_label("Hit points left").fill("4")
    page.page.go_back()
    page.get_button("Keep editing").click()
    page.press_button("Save", "#form")
    expect(page.at("#order")).to_contain_text("4/30")
