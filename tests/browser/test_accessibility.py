"""axe-core's rules, over every page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from served import click, open_dashboard, settled

import referee_widgets as rw
from referee_widgets import actions as a

# Only contrast differs between the themes, and it is the slowest rule.
FAULTS = """async (themes) => {
    const found = (await axe.run({ resultTypes: ["violations"], rules: { "color-contrast": { enabled: false } } })).violations;
    for (const theme of themes) {
        document.documentElement.dataset.rwTheme = theme;
        found.push(...(await axe.run({ resultTypes: ["violations"], runOnly: ["color-contrast"] })).violations);
    }
    return found.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`));
}"""


def faults(page, themes=("light", "dark")):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate(FAULTS, list(themes))


def test_no_page_has_a_fault_in_either_theme(server, new_page):
    desk = rw.Desk()
    desk.start(rw.heist(), "cards", 1)
    desk.game.act(a.Reveal("area", "Yard"), a.Switch(players_act=True), a.Move(to="Yard", sneak=True), a.RefereeTurn())
    page, found = open_dashboard(new_page(), server.url), {}
    (screen := new_page()).goto(server.urls[1])
    for tab in page.locator("nav.top [aria-current]").all_inner_texts():
        click(page, tab, page.locator("nav.top"))
        expect(page.locator("nav.top [aria-current=true]")).to_have_text(tab)
        expect(page.locator(".card:visible").first).to_be_visible()
        found[tab] = faults(page)
        for name in page.locator("nav.tabs:visible [aria-current=false]").all_inner_texts():
            click(page, name, page.locator("nav.tabs:visible"))
            found[f"{tab} › {name}"] = faults(page, themes=())
    expect(screen.locator(".felt")).to_be_visible()
    settled(screen)
    found["the players' screen"] = faults(screen)
    assert {"Play", "Players", "Prepare › Map"} <= found.keys()
    assert not (listed := "\n".join(f"{where}: {fault}" for where, each in found.items() for fault in each)), listed
