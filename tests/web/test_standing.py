"""The table shows who has fled, surrendered or is yet to arrive, in a real Chromium."""

from playwright.sync_api import expect
from web.tables import build_duel


def test_the_roster_and_the_tokens_say_how_each_stands(serve, visit):
    wolf = {"side": "horde", "hp": 9, "initiative": 1}
    gm = serve(
        build_duel(
            wolf | {"id": "late", "at": "H3", "arrives": 3},
            wolf | {"id": "gone", "at": "H1", "now": {"status": "fled"}},
            wolf | {"id": "meek", "at": "F3", "now": {"status": "surrendered"}},
        )
    ).gm
    page = visit(gm.url)
    for name, words in (("late", "arrives in round 3"), ("gone", "fled"), ("meek", "surrendered")):
        expect(page.at(f'#order [data-id="{name}"]')).to_contain_text(words)
    expect(page.at('.token[data-id="late"]')).to_contain_text("round 3")
    expect(page.at('.token[data-id="meek"]')).to_contain_text("gave up")
    expect(page.at('.token[data-id="gone"]')).to_have_count(0)
    page.at('#order [data-id="gone"] button').click()
    with page.expect_change():
        page.at('#creature button:text("Bring in")').click()
    expect(page.at('.token[data-id="gone"]')).to_have_count(1)
