"""Inline marks and the report in a real browser. One site is built once for each theme."""

from functools import cache

import pytest
from playwright.sync_api import expect

from tests.support.browser import hosting, open_tab, require_highlight_js
from tests.support.built import REPORT
from tests.support.site import Site

THEMES = {
    "material": {"name": "material", "font": False, "features": ["navigation.instant"]},
    "mkdocs": {"name": "mkdocs"},
    "readthedocs": {"name": "readthedocs"},
}
FILLER = "\n\n".join(
    f"Paragraph with [a link](other.md), called {letter}." for letter in "abcdefghijklmnopqrst"
)
WIDE = " | ".join(f"`a_rather_long_column_{letter}`" for letter in "abcdefgh")
GUIDE = f"""\
# Guide

It retries 3<!-- fact: retries --> times. See [the 30<!-- fact: timeout --> seconds](other.md).

{FILLER}

## In code

<!-- fact: timeout -->
```python
import acme
acme.connect("db", timeout=30)
```

{FILLER}

## In a table

| {WIDE} | Default |
|{"---|" * 9}
| {WIDE} | `31`<!-- fact: timeout --> |

{FILLER}

## At the end

{FILLER}

It waits for 32<!-- fact: timeout --> seconds, and tries 4<!-- fact: retries --> times.

TODO: more
"""
FINDINGS = 6
OTHER = """\
---
description: "Tries 3<!-- fact: retries --> times"
---
# Other

It waits 45<!-- fact: file=limits.toml key=timeout --> seconds for 2<!-- fact: file=gone.toml key=n --> hosts.
"""
FINDINGS_ON_OTHER_PAGES = 3


@pytest.fixture(scope="module")
def built_site(tmp_path_factory):
    """Return a function that gives the URL of the site in a theme, and builds it on first use."""
    folder = tmp_path_factory.mktemp("themes")
    with hosting(folder) as host:

        @cache
        def build(theme, annotate="always"):
            site = Site(folder / f"{theme}-{annotate}")
            url = f"{host}{site.root.name}/site/"
            settings = {"theme": THEMES[theme], "site_url": url, "plugins": ["search"]}
            facts = {name: {"file": "limits.toml", "key": name} for name in ("timeout", "retries")}
            site.configure(settings, facts=facts, annotate=annotate)
            site.write("limits.toml", "timeout = 45\nretries = 3\n")
            site.write("docs/guide.md", GUIDE)
            site.write("docs/other.md", OTHER)
            site.write(f"docs/{'long_name_' * 12}.md", f"<!-- HUMAN_INPUT: {'word' * 50} -->\n")
            build = site.build()
            assert build.returncode == 0, build.stderr
            return url

        yield build


def phone(browser, width, height):
    return open_tab(browser, viewport={"width": width, "height": height}, has_touch=True, is_mobile=True)


def open_card(tab):
    return tab.get_by_role("tooltip")


def box_on_screen(locator):
    """An element's place in what the phone shows, which a wide table makes narrower than the page."""
    return locator.evaluate(
        """element => {
            const { x, y, width, height } = element.getBoundingClientRect();
            const [left, top] = [x - visualViewport.offsetLeft, y - visualViewport.offsetTop];
            return { left, top, right: left + width, bottom: top + height };
        }"""
    )


def tap(locator):
    """Touch the middle of an element, whatever lies over it. Playwright's own `tap` would scroll first."""
    locator.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box = box_on_screen(locator)
    locator.page.touchscreen.tap((box["left"] + box["right"]) / 2, (box["top"] + box["bottom"]) / 2)


def follow_from_report(tab, url, excerpt):
    tab.goto(f"{url}{REPORT}/")
    finding = tab.locator(".fc-finding", has=tab.locator(".fc-excerpt", has_text=excerpt))
    finding.locator(".fc-where a").first.click()


@pytest.mark.parametrize("theme", ["mkdocs", "readthedocs"])
def test_a_mark_in_code_survives_highlight_js(built_site, tab, theme):
    require_highlight_js()
    follow_from_report(tab, built_site(theme), "acme.connect")
    code = tab.locator("pre code.hljs")
    expect(code.locator(".hljs-number mark.fc-loud")).to_have_text("30")
    expect(code.locator("mark")).to_be_in_viewport()
    expect(open_card(tab)).to_contain_text("timeout = 45")
    assert code.text_content() == 'import acme\nacme.connect("db", timeout=30)\n'


@pytest.mark.parametrize("theme", THEMES)
def test_a_link_to_a_mark_in_a_wide_table_shows_it_and_its_card(built_site, tab, theme):
    follow_from_report(tab, built_site(theme), "| 31")
    expect(open_card(tab).locator("del")).to_have_text("31")
    expect(tab.locator("td mark.fc-loud")).to_be_in_viewport(ratio=1)


def test_enter_steps_again_and_again_in_both_directions(built_site, tab):
    tab.goto(f"{built_site('material')}guide/")
    status = tab.locator(".fc-counter [role=status]")
    tab.get_by_label("Next finding").focus()
    for number in (1, 2, 3):
        tab.keyboard.press("Enter")
        expect(status).to_have_text(f"{number} of {FINDINGS}")
        expect(tab.locator("mark.fc-current")).to_be_in_viewport()
    tab.keyboard.press("Shift+Tab")
    for number in (2, 1, FINDINGS):
        tab.keyboard.press("Enter")
        expect(status).to_have_text(f"{number} of {FINDINGS}")
        expect(open_card(tab)).to_be_visible()


def test_a_right_value_is_shown_as_right_and_tab_reaches_the_link_to_the_wrong_one(built_site, tab):
    tab.goto(f"{built_site('material')}guide/")
    mark = tab.locator("mark.fc-quiet.fc-ok")
    expect(mark).to_have_text("3")
    mark.focus()
    expect(open_card(tab).locator(".fc-badge")).to_have_text("OK")
    link = open_card(tab).get_by_role("link")
    for key, focused in (("Tab", link), ("Shift+Tab", mark), ("Tab", link)):
        tab.keyboard.press(key)
        expect(focused).to_be_focused()
    tab.keyboard.press("Tab")
    expect(tab.get_by_role("link", name="the 30 seconds")).to_be_focused()
    mark.focus()
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(open_card(tab).locator("del")).to_have_text("4")


def test_a_fact_in_place_has_a_readable_label(built_site, tab):
    tab.goto(f"{built_site('material')}other/")
    tab.locator("mark.fc-ok").hover()
    expect(open_card(tab).locator(".fc-head")).to_have_text("OK timeout in limits.toml")


def test_the_counter_reaches_a_broken_source_and_a_marker_in_front_matter(built_site, tab):
    tab.goto(f"{built_site('material')}other/")
    expect(tab.locator(".fc-counter")).to_contain_text("2 findings")
    for problem, advice in (("cannot read gone.toml", "source or selector"), ("front matter", "Move it")):
        tab.get_by_label("Next finding").click()
        expect(open_card(tab).locator(".fc-problem")).to_contain_text(problem)
        expect(open_card(tab).locator(".fc-advice")).to_contain_text(advice)


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(("width", "height"), [(375, 560), (844, 340)])
def test_on_a_phone_every_card_is_whole_and_the_counter_stays_free(built_site, browser, theme, width, height):
    with phone(browser, width, height) as tab:
        tab.goto(f"{built_site(theme)}guide/")
        for number in range(1, FINDINGS + 1):
            tap(tab.get_by_label("Next finding"))
            expect(tab.locator(".fc-counter")).to_contain_text(f"{number} of {FINDINGS}")
            card, counter = box_on_screen(open_card(tab)), box_on_screen(tab.locator(".fc-counter"))
            assert 0 <= card["top"] < card["bottom"] <= counter["top"] < counter["bottom"] <= height
            assert 0 <= card["left"] < card["right"] <= width
            assert open_card(tab).evaluate("card => card.scrollHeight <= card.clientHeight")
        tap(open_card(tab).get_by_label("Close"))
        expect(open_card(tab)).to_be_hidden()


def test_the_first_tap_on_a_mark_in_a_link_opens_its_card_and_the_second_follows_the_link(
    built_site, browser
):
    url = built_site("material")
    with phone(browser, 375, 560) as tab:
        tab.goto(f"{url}guide/")
        tab.locator("a mark.fc-loud").tap()
        expect(open_card(tab)).to_contain_text("timeout = 45")
        assert tab.url == f"{url}guide/"
        tab.locator("a mark.fc-loud").tap()
        expect(tab).to_have_url(f"{url}other/")


@pytest.mark.parametrize("theme", ["material", "mkdocs"])
def test_the_filters_survive_back_and_a_reload(built_site, tab, theme):
    tab.goto(f"{built_site(theme)}{REPORT}/")
    shown = tab.locator(".fc-finding:visible")
    tab.get_by_label("Rule").select_option("placeholder")
    shown.locator(".fc-where a").click()
    expect(open_card(tab)).to_contain_text("placeholder")
    for come_back in (tab.go_back, tab.reload):
        come_back()
        expect(tab.get_by_label("Rule")).to_have_value("placeholder")
        expect(shown).to_have_count(1)


@pytest.mark.parametrize("theme", THEMES)
def test_the_report_reads_on_a_phone_without_javascript(built_site, browser, theme):
    with open_tab(browser, java_script_enabled=False, viewport={"width": 360, "height": 700}) as tab:
        tab.goto(f"{built_site(theme)}{REPORT}/")
        expect(tab.locator(".fc-finding:visible")).to_have_count(FINDINGS + FINDINGS_ON_OTHER_PAGES)
        expect(tab.locator(".fc-filters")).to_be_hidden()
        assert tab.locator(".fc-report").evaluate("report => report.scrollWidth <= report.clientWidth")


def test_code_in_a_card_stands_on_the_line_in_readthedocs(built_site, tab):
    tab.goto(f"{built_site('readthedocs')}guide/")
    tab.get_by_label("Next finding").click()
    bottoms = (
        open_card(tab)
        .locator(".fc-advice")
        .evaluate(
            """advice => [advice.firstChild, advice.querySelector("code").firstChild].map((text) => {
            const range = new Range();
            range.selectNode(text);
            return range.getBoundingClientRect().bottom;
        })"""
        )
    )
    assert abs(bottoms[0] - bottoms[1]) <= 2


@pytest.mark.parametrize(
    ("excerpt", "target"),
    [("for 32 seconds", "p:has-text('32 seconds')"), ("acme.connect", "pre"), ("| 31", "table")],
)
def test_with_no_marks_the_report_leads_to_the_words(built_site, tab, excerpt, target):
    follow_from_report(tab, built_site("material", annotate="never"), excerpt)
    expect(tab.locator(f"article {target}")).to_be_in_viewport()


def test_where_the_words_are_not_found_the_report_leads_to_their_heading(built_site, tab):
    tab.goto(f"{built_site('material', annotate='never')}{REPORT}/")
    link = tab.locator(".fc-finding", has_text="TODO").locator(".fc-where a")
    tab.goto(link.evaluate("link => link.href").replace("TODO", "DONE"))
    expect(tab.locator("h2#at-the-end")).to_be_in_viewport()
