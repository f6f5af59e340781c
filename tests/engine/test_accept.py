"""Adopting the gate on a site that already has findings."""

import json

import pytest

from tests.support.built import built, marked, report, words

FILE = "factcheck/accepted.json"
OLD = "A backup takes <!-- HUMAN_INPUT: time --> minutes, and runs each night.\n"


@pytest.fixture
def adopted(site):
    site.page(f"# Acme\n\n{OLD}")
    assert site.cli("accept").exit_code == 0
    return site


def test_a_known_finding_stops_failing_and_stays_counted(adopted):
    adopted.configure(annotate="always")
    assert adopted.cli("check").stdout == "Checked 1 page: no new findings (1 accepted).\n"
    assert json.loads(adopted.cli("check", "--format", "json").stdout)["summary"]["accepted"] == 1
    assert adopted.build("--strict").returncode == 0
    assert "1 accepted finding" in words(report(adopted))
    assert marked(built(adopted), "mark.fc-quiet") == ["Fill in: time"]


@pytest.mark.parametrize(
    "text",
    [
        f"# Acme\n\nA new paragraph.\n\n## And a heading\n\nOne more sentence. {OLD}",
        "- A backup\r\n  takes <!-- HUMAN_INPUT: time --> minutes,\r\n  and runs **each** night.\r\n",
    ],
)
def test_it_survives_moved_and_rewrapped_lines(adopted, text):
    adopted.page(text)
    assert adopted.check().ok


def test_it_follows_a_page_that_moves(adopted):
    (adopted.root / "docs/index.md").rename("docs/backups.md")
    assert adopted.check().ok


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("index", f"A restore takes <!-- HUMAN_INPUT: time --> minutes.\n\n{OLD}", 1),
        ("index", f"{OLD}\n{OLD}", 3),
        ("copy", OLD, 1),
    ],
)
def test_a_new_finding_fails_even_in_the_same_words(adopted, name, text, line):
    adopted.write(f"docs/{name}.md", text)
    assert [(each.path, each.line) for each in adopted.findings()] == [(f"docs/{name}.md", line)]


def test_a_finding_about_a_fact_cannot_be_accepted_even_by_hand(site):
    site.write("limits.toml", "timeout = 45\n")
    site.page(f"It waits 30<!-- fact: file=limits.toml key=timeout --> seconds. {OLD}")
    result = site.cli("accept")
    assert result.exit_code == 1
    assert "1 finding cannot be accepted" in result.stdout
    stored = json.loads(site.read(FILE))
    assert [row["rule"] for row in stored["findings"]] == ["human-input"]
    row = {"path": "docs/index.md", "rule": "fact-mismatch", "text": "30", "context": "It waits 30 seconds."}
    site.write(FILE, stored | {"findings": [*stored["findings"], row]})
    assert [finding.rule for finding in site.findings()] == ["fact-mismatch"]


def test_accepting_again_changes_nothing_until_a_finding_is_mended(adopted):
    before = adopted.read(FILE)
    adopted.page(f"# Acme\n\n\n\n{OLD}")
    assert adopted.cli("accept").stdout == "There is nothing new to accept.\n"
    assert adopted.read(FILE) == before
    adopted.page("# Acme\n")
    assert "1 accepted finding that no page has any more" in adopted.cli("accept").stdout
    assert json.loads(adopted.read(FILE)) == {"version": 1, "findings": []}


def test_the_list_holds_from_any_folder_and_in_any_encoding(adopted, monkeypatch):
    adopted.write(FILE, adopted.read(FILE).replace("\n", "\r\n").replace("A b", "A\xa0b").encode("utf-16"))
    monkeypatch.chdir(adopted.root.parent)
    assert adopted.check().ok


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"version": 2, "findings": []}', "written by a newer mkdocs-factcheck"),
        ("<<<<<<< HEAD", "invalid JSON at line 1"),
        ('{"version": 1, "findings": [{"path": "a.md"}]}', "is not a list of accepted findings"),
        ("[]", "is not a list of accepted findings"),
    ],
)
@pytest.mark.parametrize("command", ["check", "accept"])
def test_a_list_that_cannot_be_read_is_refused_and_kept(site, command, content, cause):
    site.write(FILE, content)
    result = site.cli(command)
    assert result.exit_code == 2
    assert FILE in result.stderr
    assert cause in result.stderr
    assert site.read(FILE) == content


def test_what_went_unchecked_stays_accepted_and_what_was_mended_does_not(site, web):
    site.configure(allow_hosts=["127.0.0.1"], cache_dir="first")
    link = f"[Terms]({web.serve('/terms', '<p>No copies are kept.</p>')}#:~:text=backups)\n\n"
    site.page(link + OLD)
    site.write("docs/more.md", OLD)
    site.cli("accept")
    site.configure(allow_hosts=["127.0.0.1"], cache_dir="second")
    site.page(link)
    site.write("docs/more.md", b"\x89PNG\0\0\0\0\xff\xfe" * 20)
    assert "- 1 accepted finding that" in site.cli("accept", "--offline").stdout
    assert [(row["path"], row["rule"]) for row in json.loads(site.read(FILE))["findings"]] == [
        ("docs/index.md", "quote-missing"),
        ("docs/more.md", "human-input"),
    ]
