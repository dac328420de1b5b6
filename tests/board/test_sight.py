import pytest
from board.scenes import build_board, format_squares, parse_squares

from fracas.board import Layout, Terrain

rule = pytest.mark.rule


def describe_view(board, pair, *sizes):
    """The view as words."""
    view = board.view(*parse_squares(pair), *sizes)
    assert (
        board.sees(*parse_squares(pair), *sizes),
        board.has_line_of_effect(*parse_squares(pair), *sizes),
    ) == view[:2]
    return " ".join(name for name in view._fields[:4] if getattr(view, name))


CLEAR, COVERED, CONCEALED = "sight effect", "sight effect cover", "sight effect concealment"


@rule("board.corners")
def test_no_sight_between_two_blocked_squares_that_meet():
    assert describe_view(build_board(".# #."), "A1 B2") == ""
    assert describe_view(build_board(".... ..#. .#.. ...."), "B2 C3") == ""
    assert describe_view(build_board(".# .."), "A1 B2") == CLEAR
    assert describe_view(build_board(".= *."), "A1 B2") == CLEAR  # neither line has two blockers


@rule("board.corners", "board.cover-kinds")
def test_a_corridor_is_open_and_grazing_its_sides_gives_no_cover():
    assert describe_view(build_board("###### ...... ######"), "A2 F2") == CLEAR
    assert (
        describe_view(build_board("...... ...... ......", [(0, 1, 6, 1), (0, 2, 6, 2)]), "A2 F2")
        == CLEAR
    )


@rule("board.sight")
def test_a_line_that_only_touches_is_blocked():
    assert describe_view(build_board("..#. .#.. #..."), "A1 C3") == ""
    assert (
        describe_view(
            build_board("..... ..... .....", [(2, 0, 2.5, 1.5), (2.5, 1.5, 2, 3)]), "A2 E2"
        )
        == ""
    )


@rule("board.sight", "board.cover")
def test_a_line_may_end_between_the_targets_corners():
    slit = [(4, 0, 4, 1.499), (4, 1.501, 4, 3)]
    assert describe_view(build_board("..... ..... .....", slit), "A2 E2") == COVERED


@rule("board.corners")
@pytest.mark.parametrize("pair", ["B1 C1", "B2 C2", "B2 C3", "B3 D1", "A2 C2", "C2 B2"])
def test_nobody_sees_through_the_thin_wall_beside_them(pair):
    assert describe_view(build_board(".... .... ....", [(2, 0, 2, 1), (2, 1, 2, 3)]), pair) == ""


@rule("board.corners")
def test_a_corner_sees_past_the_end_of_a_thin_wall_but_not_behind_it():
    board = build_board(".... .... ....", [(2, 1, 2, 2)])
    assert describe_view(board, "B2 C2") == ""
    assert describe_view(board, "B2 D1") == describe_view(board, "B2 B1") == CLEAR


@rule("board.effect")
def test_smoke_stops_sight_and_a_forcefield_or_window_stops_effect():
    assert describe_view(build_board("..*.."), "A1 E1") == "effect concealment"
    assert describe_view(build_board("..=.."), "A1 E1") == "sight cover"
    assert describe_view(build_board(".....", windows=[(2, 0, 2, 1)]), "A1 E1") == "sight cover"
    assert describe_view(build_board("..#.."), "A1 E1") == ""


@rule("board.effect")
def test_a_wall_can_be_seen_but_nothing_can_be_put_in_it():
    assert not build_board("..#").has_line_of_effect(*parse_squares("A1 C1"))
    assert build_board("..#").sees(*parse_squares("A1 C1"))


@rule("board.cover-kinds")
def test_a_creature_in_smoke_is_seen_only_from_beside_it():
    assert (
        describe_view(build_board("..*"), "B1 C1")
        == describe_view(build_board("** **"), "A1 B2")
        == CONCEALED
    )
    assert not build_board("..*").sees(*parse_squares("A1 C1"))


@rule("board.cover", "board.cover-kinds")
def test_what_partly_hides_a_target_gives_its_kind_of_cover():
    for char, expected in (("#", COVERED), ("=", COVERED), ("*", CONCEALED), ("~", CLEAR)):
        assert describe_view(build_board(f"..... ..... ...{char}."), "A1 E3") == expected


@rule("board.cover-kinds")
def test_the_attacker_gets_its_best_corner():
    board = build_board("..... .#... .....")
    assert describe_view(board, "A2 E1") == CLEAR
    assert describe_view(board, "E1 A2") == COVERED


@rule("board.cover-kinds")
def test_low_cover_helps_only_a_target_on_it_or_just_behind_it():
    board = build_board("...%..")
    assert describe_view(board, "A1 E1") == describe_view(board, "A1 D1") == COVERED
    assert (
        describe_view(board, "A1 F1")
        == describe_view(board, "A1 C1")
        == describe_view(board, "E1 A1")
        == CLEAR
    )


@rule("board.cover-kinds")
@pytest.mark.parametrize("haze", [Terrain(fog=True), Terrain(dark=True)])
def test_fog_and_darkness_conceal_only_those_in_them(haze):
    board = build_board("..f.", legend={"f": haze})
    assert describe_view(board, "A1 C1") == CONCEALED
    assert describe_view(board, "A1 D1") == describe_view(board, "C1 A1") == CLEAR


@rule("board.sight")
def test_a_large_creature_sees_and_is_seen_by_any_part():
    board = build_board("..#.. ..#.. ..... .....")
    assert describe_view(board, "A1 D1") == ""
    assert describe_view(board, "A2 D2", 1, 2) == COVERED
    assert board.sees(*parse_squares("A2 D2"), 2, 1)


def test_cover_is_named_nearest_first_even_through_smoke():
    board = build_board(".*.%%")
    assert describe_view(board, "A1 E1") == "effect cover concealment"
    assert format_squares(board.view(*parse_squares("A1 E1")).cover_from) == "E1 D1"


def test_worn_out_cover_gives_none_but_a_wall_still_blocks():
    board = build_board("..... ..... ...#.")
    worn = board.under(Layout().paint_square((3, 2), Terrain("wall", cover_ap=0)))
    chipped = board.under(Layout().paint_square((3, 2), Terrain("wall", cover_ap=1)))
    assert (describe_view(worn, "A1 E3"), describe_view(chipped, "A1 E3")) == (CLEAR, COVERED)
    assert not worn.can_fit((3, 2))
    assert describe_view(worn, "C3 E3") == ""
