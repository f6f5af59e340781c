"""The report page, and the count of cited values."""

import json
import subprocess
import sys

import pytest

from tests.support.built import built, report, words


@pytest.fixture
def drifted(site, web):
    url = web.serve("/pricing", "<p>Free: <b>10 GB</b></p>")
    repository = {"repo_url": "https://example.com/acme", "edit_uri": "edit/main/docs/"}
    site.configure(repository, facts={"storage": {"url": url, "css": "b"}})
    site.baseline("storage", "5 GB", url)
    site.page("# Acme\n\nIt holds 5 GB<!-- fact: storage -->, since 2.1.0.\n\n::: acme.Client\n")
    site.write("README.md", "TODO: an unpublished thought\n")
    return site


def test_it_gives_the_verdict_the_next_step_and_old_against_new(drifted, web):
    drifted.build()
    page = report(drifted)
    assert "Run mkdocs-factcheck apply to review 1 stale value." in words(page.css_first(".fc-verdict"))
    finding = page.css_first('[data-rule="fact-drift"]')
    assert [words(each) for each in finding.css(".fc-excerpt, del, ins")] == [
        "It holds 5 GB, since 2.1.0.",
        "5",
        "10",
    ]
    assert finding.css_first(".fc-quote a").attributes["href"] == f"{web.url}/pricing"
    cells = [words(cell) for cell in page.css(".fc-facts td")]
    assert cells[:4] == ["Drift", "storage docs/index.md:3", "10 GB", "5 GB"]
    assert "Checked" in cells[4]
    assert "1 of 2 values cited" in words(page)
    assert "went unread docs/index.md:5 ::: acme.Client" in words(page)


def test_edit_links_reach_files_that_are_no_pages_which_are_not_quoted(drifted):
    drifted.build()
    edits = [link.attributes["href"] for link in report(drifted).css(".fc-edit")]
    assert edits == [f"https://example.com/acme/edit/main/{name}" for name in ("docs/index.md", "README.md")]
    assert "unpublished thought" not in report(drifted).html


def test_it_loads_nothing_from_outside(drifted):
    drifted.build()
    assert not report(drifted).css("[src], link")
    assert "@import" not in report(drifted).html
    assert report(drifted).html.count("url(") == report(drifted).html.count('url("data:')


def test_a_fact_that_went_unchecked_is_not_called_confirmed(site):
    url = "https://example.com/pricing"
    site.configure(offline=True, facts={"storage": {"url": url, "css": "b"}})
    site.baseline("storage", "5 GB", url)
    site.page("It holds 5 GB<!-- fact: storage -->.\n")
    assert site.build("--strict").returncode == 0
    assert "A strict build passes, but 1 fact is not confirmed" in words(report(site))
    assert "0 of 1 fact confirmed" in words(report(site))


def test_a_published_page_holds_nothing_private_and_no_path_of_this_machine(site, web, tmp_path):
    url = web.serve("/plan?token=s3cr3t-t0ken", "<p>Internal margin: <b>10</b></p>")
    facts = {
        "seats": {"url": url, "regex": r"margin: (\d+)", "headers": {"X-Key": "k"}},
        "gone": {"file": str(site.root / "gone.toml"), "key": "a"},
        "far": {"file": "limits.toml", "key": "a", "repo": "backend"},
    }
    site.configure(facts=facts, annotate="always", repos={"backend": str(tmp_path / "missing")})
    site.baseline("seats", "5", url)
    site.page("It has 5<!-- fact: seats --> seats, 1<!-- fact: gone --> and 2<!-- fact: far -->.\n")
    command = [sys.executable, "-m", "mkdocs", "build", "-f", site.root / "mkdocs.yml"]
    log = subprocess.run(command, cwd=tmp_path.anchor, capture_output=True, text=True, check=True).stderr
    assert "Internal margin" in log
    shown = report(site).html + built(site).html
    assert "gone.toml" in shown
    for secret in ("Internal margin", "s3cr3t", tmp_path.name):
        assert secret not in shown


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("It holds 1,000 rows since v2.1.0, of March 3, 2025.", ["1,000", "v2.1.0", "March 3, 2025"]),
        ("One of two is true.", []),
        ("Set `30` or `>=3.10`, as in `connect(retries=3)`.\n\n```\n5\n```", ["30", "3.10"]),
        (
            "## 2. Set up\n\nIn step 3, see #12, UTF-8, S3, 5xx, GHSA-h4w9-8vrj, the 2nd at 8:15 and https://example.com/7.",
            [],
        ),
        ("| a | b |\n|---|---|\n| 5 | 60% |", ["5", "60"]),
        ("It waits 45<!-- fact: file=limits.toml key=timeout --> s, not 7.", ["7"]),
    ],
)
def test_uncited_lists_the_values_with_no_source(site, text, values):
    site.write("limits.toml", "timeout = 45\n")
    site.page(text)
    for _cache in ("cold", "warm"):
        result = site.cli("check", "--uncited", "--format", "json")
        assert [each["text"] for each in json.loads(result.stdout)["uncited"]] == values


def test_uncited_values_come_with_their_places_and_fail_nothing(site):
    site.page("# Acme\n\nIt holds 500 rows.\n")
    result = site.cli("check", "--uncited")
    assert result.exit_code == 0
    assert result.stdout.splitlines()[:2] == ["docs/index.md:3:10: uncited: 500", "0 of 1 value cited."]


def test_it_shows_how_far_a_plan_is_and_what_supports_a_statement(site):
    site.configure(plans=[{"path": "docs/plan.md", "base": "v1.0.0"}], require_evidence=["docs/index.md"])
    site.write("docs/plan.md", "# Plan\n\n- [ ] Create `acme/cache.py`\n- [ ] Create `acme/queue.py`\n")
    site.page("# Acme\n\nWe added the cache in March 2026.\n")
    site.commit(tag="v1.0.0")
    site.write("acme/cache.py", "SIZE = 5\n")
    commit = site.commit("Add the cache", date="2026-03-10")
    site.build()
    text = words(report(site))
    assert "1 of 2 items delivered docs/plan.md, against v1.0.0 1 Done 1 Not done" in text
    assert "1 statement with evidence" in text
    assert commit[:7] in text
