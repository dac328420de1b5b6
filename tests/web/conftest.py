import pytest
from playwright.sync_api import sync_playwright
from web import chromium
from web.pages import TablePage
from web.rooms import Room
from web.tables import RunningTable


@pytest.fixture
def serve(tmp_path):
    """Yield a function that starts a table in a new directory."""
    tables = []

    def start_table(encounter=None):
        directory = tmp_path / f"table-{len(tables)}"
        directory.mkdir()
        tables.append(RunningTable(directory, encounter))
        return tables[-1]

    yield start_table
    for table in tables:
        table.stop()


# Not for the session: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        if not (path := chromium.find_chromium(playwright)):
            pytest.fail(chromium.INSTALL_HELP, pytrace=False)
        yield playwright.chromium.launch(executable_path=path, args=chromium.LAUNCH_ARGUMENTS)


@pytest.fixture
def visit(browser, serve):
    """Yield a function that opens a URL. A page error or a CSP violation fails the test."""
    pages = []

    def open_link(url, **device):
        device = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"} | device
        pages.append(TablePage(browser.new_context(**device).new_page(), url))
        return pages[-1]

    yield open_link
    for page in pages:
        page.page.context.close()
    assert [error for page in pages for error in page.errors] == []


@pytest.fixture(scope="module")
def room(browser, tmp_path_factory):
    """A table and its pages, shared by a module's tests. Each starts a fight of its own."""
    shared = Room(browser, tmp_path_factory.mktemp("room"))
    yield shared
    shared.close()
