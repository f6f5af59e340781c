"""The writer's loop: a real `mkdocs serve`, and a real browser."""

import threading

import pytest
from playwright.sync_api import expect

from tests.support.built import REPORT
from tests.support.serving import PATIENCE, eventually, serving

MATERIAL = {"name": "material", "font": False}
TIMEOUT = {"timeout": {"file": "limits.toml", "key": "timeout"}}
WAITS = "# Acme\n\nIt waits 30<!-- fact: timeout --> seconds.\n"
WARNING = 'class="fc-mark fc-warn'


@pytest.fixture
def stale(site):
    site.configure({"theme": MATERIAL}, facts=TIMEOUT)
    site.write("limits.toml", "timeout = 45\n")
    site.page(WAITS)
    return site


def test_see_a_warning_read_its_card_fix_it_and_see_it_go(stale, tab):
    with serving(stale) as server:
        tab.goto(server.url)
        mark, card = tab.locator("mark.fc-loud"), tab.get_by_role("tooltip")
        expect(mark).to_have_text("30")
        expect(card).to_be_hidden()
        mark.hover()
        expect(card).to_contain_text("timeout = 45")
        expect(card).to_contain_text("Warning")
        stale.page(WAITS.replace("30", "45"))
        expect(tab.locator("mark.fc-quiet")).to_have_text("45")
        expect(mark).to_have_count(0)
        stale.write("limits.toml", "timeout = 60\n")
        expect(mark).to_have_text("45")


def test_the_keyboard_and_the_counter_reach_every_finding(stale, tab):
    extensions = ["pymdownx.details", "pymdownx.superfences", {"pymdownx.tabbed": {"alternate_style": True}}]
    theme = MATERIAL | {"features": ["navigation.instant"]}
    stale.configure({"theme": theme, "markdown_extensions": extensions}, facts=TIMEOUT)
    stale.write(
        "docs/use.md",
        """
        ---
        factcheck: {ignroe: vague}
        ---
        === "One"

            Nothing.

        === "Two"

            <!-- fact: timeout -->
            ```py
            connect(timeout=30)
            ```

        ??? note

            It takes <!-- HUMAN_INPUT: days -->.
        """,
    )
    with serving(stale) as server:
        tab.goto(server.url)
        card = tab.get_by_role("tooltip")
        tab.locator("mark.fc-loud").focus()
        expect(card).to_be_visible()
        tab.keyboard.press("Escape")
        expect(card).to_be_hidden()
        tab.locator(".md-nav").get_by_role("link", name="Use").click()
        expect(tab.locator(".fc-counter")).to_contain_text("3 findings")
        for number, rule in enumerate(["fact-mismatch", "human-input", "bad-marker"], 1):
            tab.get_by_label("Next finding").click()
            expect(tab.locator(".fc-counter")).to_contain_text(f"{number} of 3")
            expect(card).to_contain_text(rule)
        for mark in tab.locator("mark.fc-loud").all():
            expect(mark).to_be_visible()
        assert tab.locator("pre code").inner_text() == "connect(timeout=30)\n"
        tab.get_by_role("link", name="Report", exact=True).click()
        tab.get_by_label("Rule").select_option("human-input")
        expect(tab.locator(".fc-finding:visible")).to_have_count(1)
        tab.locator(".fc-finding:visible .fc-where a").click()
        expect(card).to_contain_text("human-input")


def test_it_does_not_wait_for_a_source_and_shows_its_answer_when_it_comes(site, web):
    answer = threading.Event()
    url = web.serve("/pricing", lambda request: answer.wait(PATIENCE) and request.reply("<b>10 GB</b>"))
    gone = f"{web.url}/gone"
    facts = {"storage": {"url": url, "css": "b"}, "gone": {"url": gone, "css": "b"}}
    site.configure(facts=facts, cache_ttl=0, timeout=PATIENCE)
    site.baseline("storage", "5 GB", url)
    site.baseline("gone", "1", gone)
    site.page("It holds 5 GB<!-- fact: storage --> for 1<!-- fact: gone --> user.\n")
    with serving(site) as server:
        assert 'data-status="UNCHECKED"' in server.get(f"{REPORT}/")
        answer.set()
        eventually(lambda: "changed from 5 GB to 10 GB" in server.get())
        assert "404" in server.get()
        site.baseline("storage", "10 GB", url)
        eventually(lambda: "fact-mismatch" in server.get())
    assert sorted(seen.path for seen in web.requests) == ["/gone", "/pricing"]


def test_it_never_calls_a_model(site, web, claude):
    url = web.serve("/pricing", "<p>The free plan holds 10 GB.</p>")
    site.configure(facts={"storage": {"url": url, "extract": "the free plan's storage"}})
    site.page("It holds 5 GB<!-- fact: storage -->.\n")
    with serving(site) as server:
        site.page("Edited. It holds 5 GB<!-- fact: storage -->.\n")
        eventually(lambda: "Edited" in server.get())
    assert not claude.requests


def test_files_that_appear_later_update_the_page(site):
    site.page(f"{WAITS}\n<!-- HUMAN_INPUT: more -->\n")
    site.write("limits.toml", "timeout = 30\n")
    with serving(site) as server:
        assert "bad-marker" in server.get()
        site.write("rules.config.json", [{"id": "timeout"} | TIMEOUT["timeout"]])
        eventually(lambda: "bad-marker" not in server.get())
        site.cli("accept")
        eventually(lambda: WARNING not in server.get())
        assert server.log.count("human-input") == 1


@pytest.mark.parametrize("flag", ["--strict", "--clean"])
def test_a_finding_never_stops_the_server(stale, flag):
    stale.configure(facts=TIMEOUT, rules={"fact-mismatch": "error"})
    with serving(stale, flag) as server:
        stale.page(f"{WAITS}\nEdited.\n")
        eventually(lambda: "Edited." in server.get())
        assert "docs/index.md:3:10: fact-mismatch" in server.log
        assert ("fc-mark" in server.get()) is (flag != "--clean")


def test_dirty_keeps_the_report_whole_and_marks_up_to_date(stale):
    stale.configure({"plugins": ["macros"], "extra": {"asks": "<!-- HUMAN_INPUT: year -->"}}, facts=TIMEOUT)
    stale.write("docs/other.md", "Fine.\n")
    stale.write("docs/made.md", "{{ asks }}\n")
    with serving(stale, "--dirty") as server:
        stale.write("docs/other.md", "TODO: more\n")
        eventually(lambda: "placeholder" in server.get(f"{REPORT}/"))
        assert 'data-rule="fact-mismatch"' in server.get(f"{REPORT}/")
        assert 'data-rule="cannot-check"' in server.get(f"{REPORT}/")
        stale.write("limits.toml", "timeout = 30\n")
        eventually(lambda: WARNING not in server.get())
        assert "It waits" in server.get()


def test_drafts_and_private_quotes_are_shown_to_the_author(site):
    site.write("../backend/limits.toml", "timeout = 45  # Internal\n")
    facts = {"timeout": {"file": "limits.toml", "regex": r"timeout = (\d+)", "repo": "backend"}}
    settings = {"theme": MATERIAL, "plugins": ["blog"], "draft_docs": "soon.md"}
    site.configure(settings, facts=facts, repos={"backend": "../backend"}, offline=True, report="serve")
    site.write("docs/soon.md", WAITS)
    site.write("docs/blog/posts/news.md", "---\ndate: 2026-01-02\ndraft: true\n---\n# News\n\nTODO: more\n")
    with serving(site) as server:
        assert "Internal" in server.get("soon/")
        assert "docs/blog/posts/news.md" in server.get(f"{REPORT}/")


def test_a_new_commit_or_tag_reloads_the_page(site):
    site.configure(facts={"release": {"git": "latest-tag"}, "commits": {"git": "commit-count"}})
    site.page("Acme 1.0.0<!-- fact: release --> took 1<!-- fact: commits --> commit.\n")
    site.commit(tag="v1.0.0")
    with serving(site) as server:
        assert WARNING not in server.get()
        site.git("commit", "--allow-empty", "-m", "More")
        eventually(lambda: "<ins>2</ins>" in server.get())
        site.git("tag", "v1.1.0")
        eventually(lambda: "<ins>1.1.0</ins>" in server.get())


def test_a_confirmed_default_has_a_tick_that_follows_edits_to_the_code(site):
    reads = 'import os\nfrom acme.ports import HTTP\n\nPORT = int(os.environ.get("ACME_PORT", HTTP))\n'
    site.write("acme/__init__.py", "")
    site.write("acme/ports.py", "HTTP = 8000\n")
    site.write("acme/settings.py", reads)
    site.page("| Variable | Default |\n|---|---|\n| `ACME_PORT` | `8000` |\n")
    site.commit()
    with serving(site) as server:
        assert "fc-mark fc-ok" in server.get()
        assert "acme/ports.py:1" in server.get()
        site.write("acme/ports.py", "HTTP = 9000\n")
        eventually(lambda: "wrong-default" in server.get())
        site.write("acme/settings.py", reads.replace("HTTP))", "8000))"))
        eventually(lambda: "acme/settings.py:4" in server.get() and "fc-mark fc-ok" in server.get())
