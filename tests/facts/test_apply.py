"""`baseline` and `apply`."""

import json
import os
import re
from unittest import mock

import click
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.claude import message


def pdf(text):
    stream = f"BT /F1 12 Tf 20 50 Td ({text}) Tj ET"
    font = "<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R/Resources{font}>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def honest(request):
    quote = re.search(r"Limit: (\d+) rows", request["messages"][0]["content"])
    return message({"status": "FOUND", "value": quote[1], "quote": quote[0], "provenance": "Top"})


SOURCES = {
    "selector": ({"css": "b"}, lambda limit: f"<p>Limit: <b>{limit}</b> rows</p>"),
    "extract": ({"extract": "The row limit."}, lambda limit: f"<p>Limit: {limit} rows</p>"),
    "pdf": ({"regex": r"Limit: (\d+)"}, lambda limit: pdf(f"Limit: {limit} rows")),
    "browser": (
        {"css": "#app", "render": True, "headers": {"X-Key": "key"}},
        lambda limit: f"<div id=app></div><script>setTimeout(() => app.append({limit}), 50)</script>",
    ),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_a_fact_goes_from_new_to_ok_to_drift_to_fixed(site, web, claude, request, kind):
    if kind == "browser":
        request.getfixturevalue("chromium")
    selector, source = SOURCES[kind]
    claude.answer = honest
    site.configure(
        facts={"rows": {"url": web.serve("/limits", source(1000)), **selector}}, cache_ttl=0, timeout=60
    )
    site.page("Up to 1,000<!-- fact: rows --> rows.\n")
    assert site.statuses() == {"rows": "NEW"}
    assert site.cli("baseline", "--yes").exit_code == 0
    assert site.statuses() == {"rows": "OK"}
    web.serve("/limits", source(2500))
    assert site.statuses() == {"rows": "DRIFT"}
    assert site.cli("apply", "--yes").exit_code == 0
    assert site.read() == "Up to 2,500<!-- fact: rows --> rows.\n"
    assert site.statuses() == {"rows": "OK"}
    assert len(claude.calls) == (2 if kind == "extract" else 0)
    assert web.requests[0].headers["X-Key"] == selector.get("headers", {}).get("X-Key")


@pytest.fixture
def drifted(site, web):
    """A fact that went from 5 GB to 10 GB, cited once by marker and once by scope."""
    url = web.serve("/pricing", "<p>Free: <b>10 GB</b></p>")
    site.configure(facts={"disk": {"url": url, "css": "b", "citation_files": "docs/faq.md"}})
    site.baseline("disk", "5 GB", url, owner="billing")
    site.page("You get 5 GB<!-- fact: disk -->.\n")
    site.write("docs/faq.md", "It holds 5 GB, on 5 devices.\n")


def state(site):
    baseline = json.loads(site.read("fact-drift-baseline/disk.json"))
    return site.read().split("<")[0], site.read("docs/faq.md").strip(), baseline["value"]


UNTOUCHED = ("You get 5 GB", "It holds 5 GB, on 5 devices.", "5 GB")


@pytest.mark.parametrize("command", [["apply"], ["apply", "--dry-run", "--yes"], ["baseline"]])
def test_without_consent_the_change_is_shown_and_nothing_is_written(site, drifted, command):
    result = site.cli(*command, stdin="y\n" * 5)
    assert result.exit_code == 1
    assert '"Free: 10 GB"' in result.stdout
    assert state(site) == UNTOUCHED


def test_yes_edits_marked_citations_only_and_keeps_the_baseline_until_all_are_settled(site, drifted):
    result = site.cli("apply", "--yes")
    assert result.exit_code == 1
    assert "- You get 5 GB<!-- fact: disk -->.\n    + You get 10 GB<!-- fact: disk -->." in result.stdout
    assert state(site) == ("You get 10 GB", *UNTOUCHED[1:])


def test_a_page_is_never_fixed_from_a_baseline_alone(site, web):
    site.configure(facts={"seats": {"url": (url := web.serve("/", "2"))}}, offline=True)
    site.baseline("seats", 1, url)
    site.page("2<!-- fact: seats -->")
    assert site.cli("apply", "--yes").exit_code == 1
    assert site.read() == "2<!-- fact: seats -->"


def test_a_person_confirms_or_drops_each_edit(site, drifted):
    assert site.cli("apply", typed="y\nn\ny\n").exit_code == 0
    assert state(site) == ("You get 10 GB", "It holds 10 GB, on 5 devices.", "10 GB")
    assert json.loads(site.read("fact-drift-baseline/disk.json"))["owner"] == "billing"
    assert site.check().ok


def test_all_accepts_the_edits_that_remain(site, drifted):
    assert site.cli("apply", typed="n\na\n").exit_code == 0
    assert state(site) == ("You get 10 GB", "It holds 5 GB, on 10 devices.", "10 GB")


def test_offline_fetches_nothing(site, web, drifted):
    site.cli("apply", "--yes", "--offline")
    assert (state(site), web.requests) == (UNTOUCHED, [])


def test_an_interrupted_review_writes_nothing(site, drifted):
    assert site.cli("apply", typed="y\n").exit_code == 2
    assert state(site) == UNTOUCHED


def test_a_file_that_changed_since_it_was_shown_is_left_alone(site, drifted):
    def edit_and_agree(*_, **__):
        site.page("You got 5 GB<!-- fact: disk -->.")
        return "y"

    with mock.patch.object(click, "prompt", edit_and_agree):
        result = site.cli("apply", typed="\n")
    assert "has changed since" in result.stderr
    assert state(site) == ("You got 5 GB", "It holds 10 GB, on 10 devices.", "5 GB")


def test_a_full_disk_leaves_every_file_whole(site, drifted):
    with mock.patch.object(os, "fsync", side_effect=OSError(28, "No space left on device")):
        result = site.cli("apply", typed="y\ny\ny\n")
    assert "No space left" in result.stderr
    assert state(site) == UNTOUCHED
    assert sorted(file.name for file in (site.root / "docs").iterdir()) == ["faq.md", "index.md"]


@pytest.mark.parametrize(
    ("value", "before", "after"),
    [
        ("1 TB", "**500**@ GB", "**1**@ TB"),
        ("2026-04-02", "**March**\n14th, 2026@", "**April**\n2nd, 2026@"),
        (30000, "25\xa0000@", "30\xa0000@"),
        ("2.0.0", "@\n```\nacme:1.9.0 cli:1.9.0\n```", "@\n```\nacme:2.0.0 cli:2.0.0\n```"),
        (30, "@\n```\nwait: 5\ntries: 3\n```", "@\n```\nwait: 5\ntries: 3\n```"),
        ("main", "`master`@", "`master`@"),
        (2, "The 1st@ try", "The 2nd@ try"),
        ("0644", "`0600`@", "`0644`@"),
        (30, "It waits 20 seconds by default.@", "It waits 30 seconds by default.@"),
        ("3.12", "Python 3.12, 64-bit only.@", "Python 3.12, 64-bit only.@"),
        (30, "It speaks HTTP/2 too.@", "It speaks HTTP/2 too.@"),
        (10485760, "10 MB@", "10 MB@"),
        (2026, "March 5, 2025@", "March 5, 2025@"),
    ],
)
def test_an_edit_keeps_the_spelling_and_guesses_nothing(site, value, before, after):
    marker = "<!-- fact: file=app.json key=value -->"
    site.write("app.json", {"value": value})
    site.page(before.replace("@", marker))
    site.cli("apply", "--yes")
    assert site.read() == after.replace("@", marker)


@pytest.mark.parametrize(("name", "page"), [("Plus", "The Plus"), ("<script>x()</script>", "The Pro")])
def test_plain_text_is_fixed_unless_it_would_become_markup(site, web, name, page):
    url = web.serve("/plan.json", json.dumps({"name": name}))
    site.configure(facts={"plan": {"url": url, "key": "name"}})
    site.baseline("plan", "Pro", url)
    site.page("The Pro<!-- fact: plan --> plan.")
    site.cli("apply", "--yes")
    assert site.read().startswith(page + "<!--")


def test_a_file_fact_gets_a_baseline_only_by_name(site):
    site.write("VERSION", "1.2.0")
    site.page("1.2.0<!-- fact: id=version file=VERSION -->")
    site.cli("baseline", "--yes")
    assert not (site.root / "fact-drift-baseline").exists()
    site.cli("baseline", "--target", "version", typed="y\n")
    assert json.loads(site.read("fact-drift-baseline/version.json")) == {
        "value": "1.2.0",
        "source_url": "VERSION",
        "captured_at": "2026-06-15",
        "quote": "1.2.0",
        "provenance": "",
    }
    site.write("VERSION", "1.3.0")
    assert site.statuses() == {"version": "DRIFT"}


SETTINGS = [
    "Up to {} rows.",
    "- **{}** rows",
    "> Café: {}",
    "| {} | x |\n|-|-|",
    "!!! tip\n\n\tSome {} é",
    "# {}",
]
FILLERS = ["Also 1000 and 1,000.", "```\n1000\n```", "Trailing  \t", "<!-- 1000 -->", "naïve\xa0text"]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    blocks=st.lists(st.sampled_from(SETTINGS + FILLERS), min_size=1, max_size=6),
    style=st.sampled_from(["{}", "{:,}"]),
    old=st.integers(1000, 10**7),
    new=st.integers(0, 10**7).filter(lambda rows: rows != 1),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_apply_changes_only_the_cited_spans_and_only_once(site, blocks, style, old, new, encoding, line_end):
    def page(number):
        cited = style.format(number) + "<!-- fact: file=app.json key=rows -->"
        return "\n\n".join(block.format(cited) for block in blocks).replace("\n", line_end).encode(encoding)

    site.write("app.json", {"rows": new})
    file = site.page(page(old))
    assert site.cli("apply", "--yes").exit_code == 0
    assert file.read_bytes() == page(new)
    assert "Fixed 0 values" in site.cli("apply", "--yes").stdout
    assert file.read_bytes() == page(new)


@pytest.mark.parametrize("layout", ["It is {}<!-- fact: it -->.", "<!-- fact: it -->\n\nIt is {}."])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("$10 a month", "$10 a year"),
        ("5 users", "5 projects"),
        ("Not available", "Available"),
        ("Pro Plus", "Pro"),
        ("3.10, 3.11, 3.12", "3.11, 3.12"),
    ],
)
def test_a_drift_is_never_cleared_while_the_page_has_the_old_words(site, web, layout, old, new):
    site.configure(facts={"it": {"url": (url := web.serve("/", f"<p>{new}</p>")), "css": "p"}})
    site.baseline("it", old, url)
    site.page(layout.format(old))
    site.cli("apply", "--yes")
    outcomes = (layout.format(new), {"it": "OK"}), (layout.format(old), {"it": "DRIFT"})
    assert (site.read(), site.statuses()) in outcomes
    site.page(layout.format(new))
    assert (site.cli("apply", "--yes").exit_code, site.statuses()) == (0, {"it": "OK"})


@pytest.mark.parametrize(
    ("value", "before", "after"),
    [
        ("0o644", "`0644`", "`0644`"),
        ("0o600", "`chmod 644`", "`chmod 644`"),
        ("0o600", "`0o644`", "`0o600`"),
        ("0xFF", "`0xFF`", "`0xFF`"),
        ("'0xa'", "`0xFF`", "`0x0A`"),
        ("10", "In 2 modes it is `0xFF`", "In 2 modes it is `0xFF`"),
        ("'90s'", "1 minute 30 seconds", "1 minute 30 seconds"),
        ("'100s'", "1 minute and 30 seconds", "1 minute and 30 seconds"),
        ("14", "On 3 March 2026", "On 3 March 2026"),
        ("'100 Mbps'", "100 MB/s", "100 MB/s"),
    ],
)
def test_a_fix_never_garbles_a_spelling(site, value, before, after):
    marker = "<!-- fact: file=app.py symbol=X -->"
    site.write("app.py", f"X = {value}")
    site.page(before + marker)
    site.cli("apply", "--yes")
    assert site.read() == after + marker


@pytest.mark.parametrize(
    ("old", "new", "before", "after", "status"),
    [
        ("From $10", "Starting at $12", "From $12", "From $12", "OK"),
        ("5 GB storage", "10 GB included", "The storage is 5 GB", "The storage is 10 GB", "OK"),
        ("5 users", "10 projects", "It has 5 users", "It has 5 users", "DRIFT"),
        ("3.11, 3.12", "3.12, 3.13, 3.14", "Use 3.11 or 3.12", "Use 3.12, 3.13 or 3.14", "OK"),
    ],
)
def test_a_source_that_is_reworded(site, web, old, new, before, after, status):
    site.configure(facts={"it": {"url": (url := web.serve("/", f"<p>{new}</p>")), "css": "p"}})
    site.baseline("it", old, url)
    site.page(f"{before}<!-- fact: it -->.")
    site.cli("apply", "--yes")
    assert (site.read(), site.statuses()) == (f"{after}<!-- fact: it -->.", {"it": status})


def test_a_person_confirms_a_fix_from_another_base(site):
    site.write("app.py", "X = 0o600")
    site.page("`chmod 0644`<!-- fact: file=app.py symbol=X -->")
    assert site.cli("apply", typed="y\n").exit_code == 0
    assert site.read().startswith("`chmod 0600`")


def test_a_person_confirms_a_fix_to_a_bound(site):
    site.write("app.py", "X = 45")
    site.page("It has more than 60<!-- fact: file=app.py symbol=X --> plugins.")
    assert site.cli("apply", typed="y\n").exit_code == 0
    assert site.read().startswith("It has more than 45")
