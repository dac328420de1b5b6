"""A Playwright page object for the table."""

from contextlib import contextmanager

from playwright.sync_api import expect

from fracas.board import parse_square

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
TIMEOUT_MS = 20_000
expect.set_options(timeout=TIMEOUT_MS)


class TablePage:
    def __init__(self, page, url):
        self.page, self.errors = page, []
        self.at = page.locator
        page.set_default_timeout(TIMEOUT_MS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._record_message)
        page.goto(url)
        page.wait_for_selector("main:not([hidden])")

    def _record_message(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def get_button(self, name, within="body"):
        return self.at(within).get_by_role("button", name=name, exact=True)

    def get_choice(self, name):
        """Return the locator of the choice or mode button labelled `name`."""
        return self.at("#dock .choice").filter(has=self.page.get_by_text(name, exact=True)).first

    def get_token(self, name):
        return self.at(f'#tokens [data-id="{name}"]')

    def locate_square(self, square):
        """Return the screen coordinates of the centre of `square`."""
        x, y = parse_square(square)
        script = """([x, y]) => {
            const point = new DOMPoint(x, y).matrixTransform(world.getScreenCTM());
            return [point.x, point.y];
        }"""
        return self.page.evaluate(script, [100 * x + 50, 100 * y + 50])

    def hover_square(self, square):
        self.page.mouse.move(*self.locate_square(square))

    def click_square(self, square):
        self.page.mouse.click(*self.locate_square(square))

    def tap_square(self, square):
        self.page.touchscreen.tap(*self.locate_square(square))

    def drag_token(self, start, end):
        self.hover_square(start)
        self.page.mouse.down()
        self.page.mouse.move(*self.locate_square(end), steps=3)
        self.page.mouse.up()

    def select_creature(self, square):
        """Click the controlled creature on `square`, and wait for its choices."""
        self.click_square(square)
        self.at("#dock #more").wait_for()

    @contextmanager
    def expect_change(self):
        """Wait, after the `with` block, until the fight's revision has changed."""
        before = self.at("#table").get_attribute("data-revision")
        yield
        self.at(f'#table:not([data-revision="{before}"]):not([aria-busy])').wait_for()

    def press_button(self, name, within="body"):
        with self.expect_change():
            self.get_button(name, within).click()

    def type_command(self, text):
        with self.expect_change():
            self.at("#command input").fill(text)
            self.page.keyboard.press("Enter")
