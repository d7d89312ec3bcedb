"""A Playwright page object that locates elements by their accessible names."""

from contextlib import contextmanager

from playwright.sync_api import expect


class PageObject:
    def __init__(self, page):
        self.page = page
        self.action_panel = page.get_by_role("region", name="What next")
        self.dialog = page.locator("#sheet")
        self.scene = page.locator(".scene")
        self.toast = page.locator("#toast")

    def click_button(self, name, within=None):
        """Click the button `name`, and wait until its response is rendered."""
        (within or self.action_panel).get_by_role("button", name=name).first.click()
        self.wait_until_idle()

    def wait_until_idle(self):
        expect(self.page.locator("#page")).not_to_have_attribute("aria-busy", "true")

    @contextmanager
    def delay_requests(self, url_pattern="**/gm/{play,undo,redo}"):
        """Hold requests that match `url_pattern` until the block exits, then wait until idle."""
        held_routes, is_holding = [], True
        self.page.route(
            url_pattern,
            lambda route: held_routes.append(route) if is_holding else route.continue_(),
        )
        yield
        is_holding = False
        for route in held_routes:
            route.continue_()
        self.wait_until_idle()

    def open_form(self, name):
        """Open the form of the action `name` from the All actions menu."""
        self.click_button("All actions")
        self.page.locator("#menu").get_by_role("button", name=name, exact=True).click()
        self.wait_until_idle()

    def click_row_menu_item(self, name, item):
        """Open ⋯ for the ship or person `name`, and click `item`."""
        self.page.get_by_label(f"More for {name}").click()
        self.click_button(item, self.page.locator(".popup[open]"))

    def submit_form(self, values):
        self.fill_fields(self.dialog, values)
        self.click_button("Record", self.dialog)
        expect(self.dialog).to_be_hidden()

    def get_selected_option(self, label):
        return self.dialog.get_by_label(label, exact=True).locator("option:checked")

    def get_checked_labels(self):
        return self.dialog.locator("fieldset label:has(:checked)")

    def wait_for_entry(self, entry_number):
        expect(self.page.locator("#page")).to_have_attribute("data-head", str(entry_number))
        self.wait_until_idle()

    def fill_fields(self, within, values):
        for label, value in values.items():
            field = within.get_by_label(label, exact=True)
            if value is True:
                field.check()
            elif field.evaluate("field => field.localName") == "select":
                field.select_option(label=value)
            else:
                field.fill(str(value))

    def record_action(self, button, values=None, within=None):
        """Click `button`, fill its form with `values`, and submit it."""
        self.click_button(button, within)
        self.submit_form(values or {})

    def play_round(self, first_roll, second_roll):
        die_inputs = self.action_panel.locator(".round [data-die]")
        die_inputs.first.fill(str(first_roll))
        die_inputs.last.fill(str(second_roll))
        self.click_button("Play round")

    def get_ship(self, name):
        return self.page.get_by_role("article", name=name)

    def get_person(self, name):
        return self.page.get_by_role("listitem", name=name, exact=True)

    def get_entry(self, number):
        return self.page.get_by_role("listitem", name=f"Entry {number}", exact=True)


def iter_sse_messages(response):
    """Yield the lines of each server-sent event as a string, skipping pings."""
    lines = []
    for line in response.iter_lines():
        if line:
            lines.append(line)
        elif lines:
            if "event: ping" not in lines:
                yield "\n".join(lines)
            lines = []


def get_typed_rolls(driver, entry_count=1):
    """Return `(source, number)` for each roll typed in the last `entry_count` entries."""
    return [
        (event.source, event.shown)
        for entry in driver.campaign.log(last=entry_count)
        for event in entry.events
        if event.type == "rolled" and event.source != "app"
    ]
