"""A Playwright page object for the preparation page."""

import io
from contextlib import contextmanager

from PIL import Image, ImageDraw

from fracas.board import parse_square

DESKTOP = {"viewport": {"width": 1280, "height": 800}}


class PreparePage:
    def __init__(self, table_page):
        self.page, self.at, self.button = table_page.page, table_page.at, table_page.get_button

    def create_draft(self, ruleset, button_name="New encounter"):
        self.button(button_name, f'[data-ruleset="{ruleset}"]').click()
        self.at("#prepare").wait_for()

    @contextmanager
    def expect_change(self):
        """Wait, after the `with` block, until the draft's revision has changed."""
        before = self.at("#prepare").get_attribute("data-revision")
        yield
        self.at(f'#prepare:not([data-revision="{before}"]):not([aria-busy])').wait_for()

    def press_button(self, name, within="#prepare"):
        with self.expect_change():
            self.button(name, within).click()

    def pick_tool(self, *names):
        for name in names:
            self.button(name, "#palette").click()

    def locate_square(self, position, within="#plan-world", scale=100):
        """Return the screen coordinates of `position`: a square's name, or a point in squares."""
        point = [n + 0.5 for n in parse_square(position)] if isinstance(position, str) else position
        script = """(world, [x, y]) => {
            const point = new DOMPoint(x, y).matrixTransform(world.getScreenCTM());
            return [point.x, point.y];
        }"""
        return self.at(within).evaluate(script, [scale * n for n in point])

    def drag_pointer(self, start, end):
        """Drag from `start` to `end`, in screen coordinates."""
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()

    def drag_between(self, start, end):
        with self.expect_change():
            self.drag_pointer(self.locate_square(start), self.locate_square(end))

    def click_square(self, position):
        self.drag_between(position, position)

    def add_creature(self, name, side, square, count=1):
        self.pick_tool("Creatures")
        self.at("#palette").get_by_label("Side").select_option(side)
        self.at("#palette").get_by_label("How many").fill(str(count))
        self.pick_tool(name)
        self.click_square(square)
        self.pick_tool(name)

    def fill_sheet(self, name, hp, weapon, damage):
        """Fill in a new creature's sheet for the selected side, with a custom weapon."""
        form = self.at("#form")
        self.pick_tool("New creature")
        form.get_by_label("Name", exact=True).first.fill(name)
        form.get_by_label("Hit points", exact=True).fill(str(hp))
        self.button("Add to Weapons").click()
        self.page.keyboard.type(weapon)
        self.page.keyboard.press("Enter")
        form.get_by_role("group", name=weapon).get_by_label("Damage", exact=True).fill(damage)

    def select_creature(self, name):
        self.at("#sides button[data-id]").filter(has_text=name).click()

    def choose_picture(self, name, data):
        self.pick_tool("Map")
        upload = {"name": name, "mimeType": "image/png", "buffer": data}
        self.at("#palette .drop input").set_input_files(upload)
        self.at(".line-up .handle").wait_for()

    def save_as(self, name):
        self.button("Save", "#prepare").click()
        self.at("#dialog").get_by_label("Name").fill(name)
        self.press_button("Save", "#dialog")

    def start_fight(self):
        self.button("Start the fight").click()
        self.at("#table").wait_for()


def draw_grid_image(columns, rows, square=40):
    """Return a PNG of a grid whose squares are `square` pixels wide."""
    image = Image.new("RGB", (columns * square, rows * square), "tan")
    draw = ImageDraw.Draw(image)
    for at in range(0, max(image.size), square):
        draw.line((at, 0, at, image.height), "sienna")
        draw.line((0, at, image.width, at), "sienna")
    image.save(data := io.BytesIO(), "PNG")
    return data.getvalue()
