"""Facts that cite what the code declares, and facts that are cited by patterns."""

import pytest

from mkdocs_factcheck import engine
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.facts.citing import pages_citing
from mkdocs_factcheck.project import Project


@pytest.fixture
def code(site):
    site.write("acme/limits.py", "WAIT = 45\nMODES = ['fast', 'safe', 'dry']\n")
    site.write(
        "acme/cli.py",
        """
        import argparse
        import os

        from acme.limits import WAIT

        KEEP = int(os.getenv("ACME_KEEP_SECONDS", 60 * 60))
        TOKEN = os.getenv("ACME_TOKEN")
        HOME = os.getenv("ACME_HOME", find_home())

        parser = argparse.ArgumentParser()
        commands = parser.add_subparsers()
        serve = commands.add_parser("serve")
        serve.add_argument("--port", default=8000)
        serve.add_argument("--wait", default=WAIT)
        serve.add_argument("--level", choices=["debug", "info"], default="info")
        proxy = commands.add_parser("proxy")
        proxy.add_argument("--port", default=3128)
        """,
    )
    site.write("server/keep.go", 'package server\n\nimport "time"\n\nconst Keep = 12 * time.Minute\n')
    site.write("web/limits.ts", "export const LIMITS = { pageSize: 25 };\n")


def test_each_selector(site, code):
    site.page(
        """
        It keeps them for 1 hour<!-- fact: id=keep env=ACME_KEEP_SECONDS -->.

        The token is unset<!-- fact: id=token env=ACME_TOKEN -->.

        It listens on 3128<!-- fact: id=port option="proxy --port" -->.

        Log at `info` or `debug`<!-- fact: id=levels option=--level choices=true -->.

        Messages stay for 12 minutes<!-- fact: id=go file=server/keep.go symbol=Keep -->.

        A page has 25<!-- fact: id=rows symbol=LIMITS.pageSize --> rows.

        There are three<!-- fact: id=modes file=acme/limits.py symbol=MODES count=true --> modes.
        """
    )
    assert site.statuses() == dict.fromkeys(["keep", "token", "port", "levels", "go", "rows", "modes"], "OK")


def test_a_mismatch_quotes_the_line_that_gives_the_default(site, code):
    site.page("It waits 30<!-- fact: option=--wait --> seconds.")
    [finding] = site.findings("fact-mismatch")
    assert finding.expected == "45"
    [evidence] = finding.evidence
    assert evidence.quote in evidence.file.read_text().splitlines()[evidence.line - 1]


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ("option=--port", "different defaults (8000 at acme/cli.py:13, 3128 at acme/cli.py:17)"),
        ("option=--levle", "did you mean `--level`"),
        ("env=ACME_HOME", "does not show the value"),
        ("env=ACME_TOKEN choices=true", "does not show the choices"),
        ("env=ACME_TOKEN file=server/keep.go", "was found in server/keep.go"),
        ("env=ACME_TOKEN file=../elsewhere.py", "outside the repository"),
    ],
)
def test_what_the_code_does_not_show_is_an_error(site, code, keys, says):
    site.page(f"8000<!-- fact: {keys} -->")
    [finding] = site.findings("fact-error")
    assert says in finding.message


def test_get_takes_a_declaration(site, code):
    assert (
        "marker: <!-- fact: option=--level choices=true -->"
        in site.cli("get", "option=--level choices=true").stdout
    )


def test_the_pages_that_cite_a_file(site, code):
    site.write("VERSION", "1.0")
    site.write("docs/wait.md", "45<!-- fact: file=acme/cli.py symbol=WAIT -->")
    site.write("docs/version.md", "1.0<!-- fact: file=VERSION -->")

    def citing(name):
        with Project(load_site(site.root / "mkdocs.yml")) as project:
            pages = engine.load_pages(project, engine.select_files(project.site)).pages
            return [file.name for file in pages_citing(project, pages, [site.root / name])]

    assert citing("VERSION") == ["version.md"]
    assert citing("acme/limits.py") == ["wait.md"]
    assert citing("web/limits.ts") == []


def test_every_match_of_a_pattern_is_compared_and_fixed(site):
    site.write("VERSION", "1.5.0")
    patterns = ["download/v{}/", "acme_{}_"]
    site.configure(facts={"it": {"file": "VERSION", "citation_files": "docs/index.md", "patterns": patterns}})
    page = "[It](https://x.org/download/v{0}/a), since 1.4.0.\n\n```\nacme_{0}_amd64 download/v$V/\n```\n"
    site.page(page.format("1.4.0"))
    assert [finding.line for finding in site.findings("fact-mismatch")] == [1, 4]
    assert site.cli("apply", "--yes", "--offline").exit_code == 0
    assert site.read() == page.format("1.5.0")
    site.page("Nothing.")
    assert "none of its patterns matches" in site.findings()[0].message
