"""Pages share event streams, so they do not exhaust the browser's six connections per host."""

from playwright.sync_api import expect
from support.page_object import PageObject


def test_fourteen_pages_update_after_stream_owners_close(chase_campaign, server, open_gm_page):
    gm_page = open_gm_page()
    pages = [gm_page.page]
    for url in [server.get_players_url()] * 7 + [server.get_gm_url()] * 6:
        pages.append(gm_page.page.context.new_page())
        pages[-1].goto(url)
    gm_page.play_round(15, 2)
    for page in pages:
        expect(PageObject(page).scene.get_by_role("heading")).to_have_text("1 mile")

    for index in (13, 7):  # the last GM page and the last players' page
        pages.pop(index).close()
    chase_campaign.run_commands("round 15 2")
    for page in pages:
        expect(PageObject(page).scene.get_by_role("heading")).to_have_text("¼ mile")
