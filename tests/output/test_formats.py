"""The formats for CI, and that whatever pages and sources say stays text in each output."""

import html
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from mkdocs_factcheck.output import sarif
from mkdocs_factcheck.output.markdown import literal
from mkdocs_factcheck.sources.web.addresses import redact_url
from tests.support.built import built, report, words

GITHUB_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
NOTE = "<img src=x onerror=alert(1)> **b** [l](javascript:x) {{ 6*7 }} | 9%0A \x1b[31m ##[error] @all"
NAME = "::error::<i>a,b"


@pytest.fixture
def stale(site):
    site.write("limits.toml", "timeout = 45\n")
    site.page("# Acme\n\nIt waits 30<!-- fact: file=limits.toml key=timeout --> s.\n\nTODO: more\n")
    return site


@pytest.fixture
def hostile(site, web):
    url = web.serve("/a", f"<p>Free: 10 </p><p id=a>10 {html.escape(NOTE)} &lt;/script&gt;</p>")
    site.configure(
        facts={"a": {"url": url, "css": "#a", "regex": "^(10)"}}, annotate="always", include=["*.md"]
    )
    site.baseline("a", "5", url)
    site.write("javascript:alert(1).toml", "a = 2\n")
    text = "5<!-- fact: a -->, 1<!-- fact: file=javascript:alert(1).toml key=a --> "
    text += f"<!-- HUMAN_INPUT: {NOTE} -->"
    site.page(text)
    site.write(f"docs/{NAME}.md", text)
    site.write(f"{NAME}\n::warning::.md", text)
    return site


def check(site, output_format):
    return site.cli("check", "--format", output_format).stdout


def test_github_annotations_have_paths_from_the_top_of_the_repository(stale, monkeypatch):
    monkeypatch.chdir("docs")
    result = stale.cli("check", "-f", "../mkdocs.yml", "--format", "github")
    warning, notice, _summary = result.stdout.splitlines()
    assert result.exit_code == 1
    assert warning.startswith(
        "::warning file=docs/index.md,line=3,col=10,endColumn=12,endLine=3,title=fact-mismatch::"
    )
    assert '%0Asource: "timeout = 45"' in warning
    assert notice.startswith("::notice file=docs/index.md,line=5,")


def test_sarif_places_each_result_and_names_its_rule(stale):
    document = json.loads(check(stale, "sarif"))
    [run] = document["runs"]
    assert document["version"] == "2.1.0"
    assert [(each["ruleId"], each["level"]) for each in run["results"]] == [
        ("fact-mismatch", "warning"),
        ("placeholder", "note"),
    ]
    assert all(
        run["tool"]["driver"]["rules"][each["ruleIndex"]]["id"] == each["ruleId"] for each in run["results"]
    )
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "docs/index.md"},
        "region": {"startLine": 3, "startColumn": 10, "endLine": 3, "endColumn": 12},
    }


def test_github_puts_failing_findings_first_and_says_how_many_it_shows(site):
    site.page("TODO: more\n\n" * 11 + "<!-- HUMAN_INPUT: price -->\n")
    lines = check(site, "github").splitlines()
    assert [line.split()[0] for line in lines[:12]] == ["::warning", *["::notice"] * 11]
    assert "only 10 annotations of each level" in lines[12]


def test_sarif_describes_each_rule_and_carries_a_safe_edit(stale):
    [run] = json.loads(check(stale, "sarif"))["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        assert rule["shortDescription"]["text"] in rule["fullDescription"]["text"]
        assert f"`{rule['id']}`" in rule["help"]["text"]
    mismatch, placeholder = run["results"]
    region = {"startLine": 3, "startColumn": 10, "endLine": 3, "endColumn": 12}
    assert mismatch["fixes"][0]["artifactChanges"] == [
        {
            "artifactLocation": {"uri": "docs/index.md"},
            "replacements": [{"deletedRegion": region, "insertedContent": {"text": "45"}}],
        }
    ]
    assert "fixes" not in placeholder


def test_sarif_leaves_out_an_edit_that_a_person_has_to_confirm(stale):
    report = stale.check()
    finding = report.findings[0]
    unsafe = finding.with_fix(replace(finding.fix, safe=False))
    assert '"fixes"' not in sarif.render(replace(report, findings=(unsafe,)), stale.root)


@pytest.mark.parametrize("output_format", ["github", "markdown"])
def test_a_format_for_programs_is_utf8_in_a_pipe_of_another_encoding(site, output_format):
    site.page("<!-- HUMAN_INPUT: Größe 無料 -->\n")
    command = [sys.executable, "-m", "mkdocs_factcheck", "check", "--format", output_format]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, env=environment, capture_output=True, check=False)
    assert "Größe 無料" in done.stdout.decode("utf-8")


def test_markdown_leads_with_the_verdict_and_the_next_step(stale):
    text = check(stale, "markdown")
    assert text.startswith("## Fact check: 1 finding fails a strict build\n")
    assert "- Run `mkdocs-factcheck apply` to review 1 stale value." in text
    assert "- **docs/index.md:3** · warn · `fact-mismatch`" in text


def test_markdown_fits_in_a_comment_and_says_what_it_left_out(site):
    site.page("".join(f"<!-- HUMAN_INPUT: value {number} -->\n\n" for number in range(1000)))
    text = check(site, "markdown")
    assert len(text) < 65_536
    assert text.count("`human-input`") + int(re.search(r"And (\d+) more findings", text)[1]) == 1000


@pytest.mark.parametrize("output_format", ["text", "json", "sarif", "github", "markdown"])
def test_nothing_acts_on_a_terminal_or_a_runner(hostile, output_format):
    text = check(hostile, output_format)
    assert "onerror" in text
    assert "\x1b" not in text
    assert "##[" not in text
    commands = [line for line in text.splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == (len(hostile.findings()) if output_format == "github" else 0)
    for command in commands:
        assert re.match(r"::warning file=[^:,]+(,\w+=[\w-]+)+::", command)
        assert "9%0A" not in command


def test_sarif_makes_no_link_and_no_placeholder(hostile):
    results = json.loads(check(hostile, "sarif"))["runs"][0]["results"]
    assert any(r"\[l\](javascript:x) {{{{ 6*7 }}}}" in each["message"]["text"] for each in results)
    uris = {each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in results}
    assert "docs/%3A%3Aerror%3A%3A%3Ci%3Ea%2Cb.md" in uris


def test_markdown_makes_no_markup(hostile):
    hostile.cli("check", "--snapshot")
    for text in (check(hostile, "markdown"), hostile.read("fact-drift-snapshots/snapshot-2026-06-15.md")):
        page = LexborHTMLParser(GITHUB_MARKDOWN.render(text))
        assert "<img src=x onerror=alert(1)> **b** [l](javascript:x) {{ 6*7 }} |" in page.text()
        assert not page.css("img, a, i")
        assert "@all" not in page.text()


@given(st.text("a_*`[]()<>&|\\!#~:/.-+= 1", min_size=1).filter(str.strip))
def test_any_text_stays_itself_in_a_markdown_cell(text):
    page = LexborHTMLParser(GITHUB_MARKDOWN.render(f"| a |\n|---|\n| {literal(text)} |"))
    assert not page.css("td *")
    assert page.css_first("td").text().replace("\u2060", "").replace(" ", "") == text.replace(" ", "")


def test_pages_make_no_markup_and_no_script_link(hostile):
    log = hostile.build().stderr
    assert "\x1b[31m" not in log
    assert not re.search(r"^\s*::|##\[", log, re.MULTILINE)
    for part in (report(hostile), built(hostile).css_first("[role=main]")):
        assert "<img src=x onerror=alert(1)> **b** [l](javascript:x) {{ 6*7 }}" in words(part)
        assert "javascript:alert(1).toml" in words(part)
        assert not part.css("img, i, strong")
        assert len(part.css("script")) == 1
        assert all(re.match(r"http://|\.|#|[\w-]+/", link.attributes["href"]) for link in part.css("a"))


@pytest.mark.parametrize("output_format", ["sarif", "github", "markdown"])
def test_a_private_quote_stays_off_the_pull_request(site, web, output_format):
    url = web.serve("/plan", "<p>Internal margin: 10</p>")
    site.configure(facts={"seats": {"url": url, "regex": r"margin: (\d+)", "headers": {"X-Key": "k"}}})
    site.baseline("seats", "5", url)
    site.page("It has 5<!-- fact: seats --> seats.\n")
    assert "Internal margin" in check(site, "text")
    assert "seats changed" in check(site, output_format)
    assert "Internal margin" not in check(site, output_format)


def test_a_snapshot_has_the_table_and_the_detail_of_each_drift(site, web):
    url = web.serve("/pricing", "<p>Free: <b>10 GB</b></p>")
    fact = {"url": url, "css": "b", "notes": "Ask sales", "citation_files": ["docs/index.md"]}
    site.configure(facts={"storage": fact})
    site.baseline("storage", "5 GB", url)
    site.page("It holds 5 GB.\n")
    result = site.cli("check", "--snapshot", "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["facts"][0]["status"]) == (1, "DRIFT")
    text = site.read("fact-drift-snapshots/snapshot-2026-06-15.md")
    page = LexborHTMLParser(GITHUB_MARKDOWN.render(text))
    assert [each.text() for each in page.css("h1, h2, h3")] == [
        "fact-drift snapshot, 2026-06-15",
        "Drift detail",
        "storage",
    ]
    assert [each.text() for each in page.css("th")] == ["Target", "Status", "Current", "Baseline", "Source"]
    assert [each.text() for each in page.css("td")] == ["storage", "DRIFT", "10 GB", "5 GB", url]
    detail = dict(each.text().split(": ", 1) for each in page.css("li"))
    assert "10 GB" in detail.pop("Source quote")
    assert "mkdocs-factcheck apply" in detail.pop("What to do")
    assert detail == {
        "Notes": "Ask sales",
        "Citation scope": "docs/index.md",
        "Old value": "5 GB",
        "New value": "10 GB",
    }


def test_the_pre_commit_hook_fails_on_a_stale_value(stale):
    [hook] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = shlex.split(hook["entry"])
    assert program == "mkdocs-factcheck"
    assert stale.cli(*arguments).exit_code == 1


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("https://me:pass word@example.com/a@b", "https://example.com/a@b"),
        ("https://example.com/?api_key=a.b&page=2#top", "https://example.com/?api_key=***&page=2#top"),
        ("https://example.com/#access_token=abc", "https://example.com/#access_token=***"),
        (
            "(https://a:b@example.com/?sig=abc), `https://c@example.org/?auth=d`.",
            "(https://example.com/?sig=***), `https://example.org/?auth=***`.",
        ),
        ("https://example.com:8000 or me@example.com", None),
        ("https://example.com?monkey=1&mail=me@example.com with key=project.version", None),
    ],
)
def test_a_url_is_shown_without_its_credentials_alone_or_in_a_text(text, public):
    assert redact_url(text) == redact_url(redact_url(text)) == (public or text)
