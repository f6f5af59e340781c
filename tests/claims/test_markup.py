"""An approval ends when markup changes what a sentence means, and at no other markup."""

import json
import os
from pathlib import Path

import pytest

from mkdocs_factcheck.claims.statements import read_statements
from mkdocs_factcheck.pages import Page
from tests.support.claims import LEDGER, READY, claim_findings, listed_claims, review, verify

PLAIN = "It is not 102 m wide."


def texts(source):
    return [statement.text for statement in read_statements(Page.parse(Path("page.md"), source))]


def approve(site, text):
    site.page(READY + text)
    verify(site)
    assert review(site, "approve", *(claim["id"] for claim in listed_claims(site))).exit_code == 0
    assert claim_findings(site) == []


@pytest.mark.parametrize(
    "marked",
    [
        "It is ~~not~~ 102 m wide.",
        "~~It is not 102 m wide.~~",
        "It is <del>not</del> 102 m wide.",
        "It is <S>not</S> 102 m wide.",
        "It is <strike>not</strike> 102 m wide.",
        "It is not 10<sup>2</sup> m wide.",
        "It is not 10<sub>2</sub> m wide.",
        "It is not 10^2^ m wide.",
        "It is not 10~2~ m wide.",
        "It is <span hidden>not</span> 102 m wide.",
        'It is <span style="display: none">not</span> 102 m wide.',
        'It is <b style="text-decoration: line-through">not</b> 102 m wide.',
        "It is {% if false %} not {% endif %} 102 m wide.",
        "It is not 102 m wide. :no_entry:",
        "![Wrong](cross.png) It is not 102 m wide.",
    ],
)
def test_markup_that_changes_the_meaning_is_part_of_the_statement(marked):
    assert texts(marked) == [marked]


@pytest.mark.parametrize(
    "source",
    [
        f"~~First. {PLAIN} Last.~~",
        f"<del>First. {PLAIN} Last.</del>",
        f"<div hidden markdown>\n\n<div>First.</div>\n\n{PLAIN}\n\n</div>",
        f"<del>\n\n{PLAIN}\n\n</del>",
        "It is *not*{: hidden } 102 m wide.",
    ],
)
def test_so_is_markup_around_a_statement(source):
    [text] = [text for text in texts(source) if "wide" in text]
    assert text != PLAIN


@pytest.mark.parametrize(
    "source",
    [
        "It is **not** _102_ `m` ==wide==.",
        "It is ^^not^^ <em>102</em> <span class='unit'>m</span> wide.",
        "It is [not](https://example.com/~a/^b:cd:) 102 m wide.[^1]\n\n[^1]: Note.",
        "It is not<!-- ~~x~~ <del> --> 102 m *wide*{ .large }.",
        f"~~First.~~ {PLAIN} ~~Last.~~",
        f"<del>First.</del>\n\n{PLAIN}",
        f"Write `<del>` or `~~`. {PLAIN}",
        f"```html\n<del>\n```\n\n{PLAIN}",
        f"<div hidden>Secret.</div>\n\n{PLAIN}",
        f"<svg aria-hidden='true'></svg>\n\n<div aria-hidden='true'>{PLAIN}</div>",
    ],
)
def test_other_markup_is_not(source):
    assert PLAIN in texts(source)


def test_a_cell_with_only_a_symbol_is_part_of_its_row():
    table = "| Plan | Backups | Size |\n|---|---|---|\n| Free | :no_entry: | 10<sup>2</sup> :warning: |\n"
    assert texts(table)[1] == "Free | :no_entry: | 10<sup>2</sup> :warning:"


@pytest.mark.parametrize("marked", ["It is ~~not~~ 102 m wide.", "It is not 10<sup>2</sup> m wide."])
def test_an_approval_survives_neither_gaining_nor_losing_it(site, checker, marked):
    approve(site, PLAIN)
    site.page(READY + marked)
    assert not site.check().ok

    approve(site, marked.replace("wide", "long"))
    assert marked.replace("wide", "long") in checker.asked()
    site.page(READY + PLAIN.replace("wide", "long"))
    assert not site.check().ok


def store_in_format_1(site, page):
    """Leave the files as a release that ignored markup did after approving the page."""
    approve(site, PLAIN)
    site.page(READY + page)
    site.write(LEDGER, json.loads(site.read(LEDGER)) | {"format": 1})


def save_later(site, page):
    file = site.page(READY + page)
    later = (site.root / LEDGER).stat().st_mtime + 60
    os.utime(file, (later, later))


MARKED = "It is not 10<sup>2</sup> m wide."


@pytest.mark.parametrize("is_committed", [True, False])
def test_an_older_approval_of_a_sentence_with_markup_stays(site, checker, claude, is_committed):
    store_in_format_1(site, MARKED)
    [before] = json.loads(site.read(LEDGER))["claims"]
    if is_committed:
        site.commit()
        save_later(site, f"\n{MARKED}\n")
    assert claim_findings(site) == []

    claude.requests.clear()
    verify(site)
    stored = json.loads(site.read(LEDGER))
    [after] = stored["claims"]
    assert (claude.calls, stored["format"], after["sentence"]) == ([], 2, MARKED)
    assert (after["id"], after["review"]) == (before["id"], before["review"])
    assert claim_findings(site) == []


@pytest.mark.parametrize("commits", [0, 1, 2])
def test_an_older_approval_does_not_cover_markup_that_came_later(site, checker, commits):
    store_in_format_1(site, PLAIN)
    if commits:
        site.commit()
    save_later(site, MARKED)
    if commits == 2:
        site.write(LEDGER, site.read(LEDGER) + "\n")
        site.commit()
    assert claim_findings(site) == [("claim-unreviewed", "warn", MARKED)]


def test_a_file_of_format_1_is_not_rewritten_without_need(site, checker):
    store_in_format_1(site, PLAIN)
    before = site.read(LEDGER)
    verify(site)
    assert site.read(LEDGER) == before
