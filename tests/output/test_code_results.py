"""How the outputs show what was compared with the code: confirmations, repeated names and changes."""

import json

import pytest

from tests.support.built import built, marked, report, words

SETTINGS = """\
import os

PORT = int(os.environ.get("ACME_PORT", "8000"))
HOST = os.environ.get("ACME_HOST", "localhost")
"""
TABLE = "| Variable | Default |\n|---|---|\n| `ACME_PORT` | `8000` |\n| `ACME_HOST` | `localhost` |\n"


@pytest.fixture
def site(site):
    site.write("acme/settings.py", SETTINGS)
    site.page(TABLE)
    site.commit()
    return site


@pytest.fixture
def misspelled(site):
    for name in "abc":
        site.write(f"docs/{name}.md", "Set `ACME_PROT` to move the server.\n")
    return site


def check_json(site, *arguments):
    return json.loads(site.cli("check", "--format", "json", *arguments).stdout)


def test_the_summary_counts_what_the_code_confirms(site):
    summary = "Checked 1 page: no findings. Confirmed against the code: 2 names, 2 defaults.\n"
    assert site.cli("check").stdout == summary
    assert check_json(site)["summary"]["confirmed"] == {
        "names": 2,
        "defaults": 2,
        "choices": 0,
        "examples": 0,
    }


def test_a_first_run_says_what_to_do_next(site):
    site.write("mkdocs.yml", "site_name: Acme\n")
    output = site.cli("check").stdout
    assert "check --since origin/main" in output
    assert output.splitlines()[-1].startswith("Checked 1 page")


def test_a_confirmed_default_gets_a_tick_and_its_card_names_the_line(site):
    site.configure(annotate="always")
    site.build()
    page = built(site)
    assert marked(page, "mark.fc-quiet.fc-ok") == ["8000", "localhost"]
    assert "acme/settings.py:3" in words(page.css_first(".fc-card"))
    assert words(page.css_first(".fc-card .fc-quote code")) == SETTINGS.splitlines()[2]
    assert "4 confirmed against the code 2 names, 2 defaults" in words(report(site))
    assert "1 of 1 value cited" in words(report(site))


def test_a_name_that_is_wrong_in_many_places_is_shown_once(misspelled):
    for output_format in ("text", "markdown"):
        output = misspelled.cli("check", "--format", output_format).stdout
        assert output.count("unknown-name") == 1
        assert "known_names" in output
        assert all(f"docs/{name}.md:1" in output for name in "abc")
    assert len(check_json(misspelled)["findings"]) == 3

    assert misspelled.build().stderr.count("unknown-name") == 1
    [entry] = report(misspelled).css(".fc-finding")
    assert "known_names" in words(entry)
    assert [words(link) for link in entry.css("details a")] == ["docs/b.md:1", "docs/c.md:1"]


def test_a_finding_in_an_included_file_of_code_is_marked_on_the_page(site):
    site.configure({"markdown_extensions": ["pymdownx.snippets"]}, annotate="always")
    site.write("acme/__init__.py", "")
    site.write("docs/samples/run.py", "from acme.settings import HOST\nfrom acme.settings import PROT\n")
    site.write("docs/run.md", '# Run\n\n```python\n--8<-- "docs/samples/run.py"\n```\n')
    site.build()
    assert marked(built(site, "run")) == ["PROT"]
    assert words(report(site).css_first(".fc-excerpt")) == "from acme.settings import PROT"
    assert report(site).css_first(".fc-where a").attributes["href"].startswith("../run/#fc-")


def test_since_fails_what_a_change_broke_and_lists_what_to_read_again(site):
    site.write("docs/use.md", "The server listens on `ACME_PORT` alone.\n")
    site.commit()
    site.write("acme/settings.py", SETTINGS.replace("8000", "9000"))
    assert site.cli("check").exit_code == 0
    assert "affected" not in check_json(site)

    result = site.cli("check", "--since", "HEAD", "--format", "markdown")
    assert result.exit_code == 1
    assert "docs/use.md:1" in result.stdout.partition("### Worth reading again")[2]
    affected = {statement["path"]: statement for statement in check_json(site, "--since", "HEAD")["affected"]}
    statement = affected["docs/use.md"]
    assert list(statement) == ["path", "line", "end_line", "text", "evidence"]
    assert statement["evidence"][0]["source"].startswith("acme/settings.py:")


def test_an_empty_since_is_refused(site):
    result = site.cli("check", "--since", "")
    assert result.exit_code == 2
    assert "--since needs a branch or a commit" in result.stderr
