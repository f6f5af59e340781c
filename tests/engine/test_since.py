"""`since`: what a change broke fails, and what was wrong before it does not."""

import json
import subprocess

import pytest

from tests.support.site import Site

MAIN = """
package main

import (
\t"flag"
\t"os"
)

const defaultWait = {wait}

func main() {{
\tflag.Int("wait", defaultWait, "seconds")
\tos.Getenv("ACME_HOME")
\tos.Getenv("{variable}")
}}
"""
PAGE = """
# Acme

Set `ACME_SOOT` to clean the lamp.

Set `ACME_HOEM` to a folder.

Bread is baked on Mondays.
"""


def write_code(site, variable="ACME_SOOT", wait=30):
    site.write("main.go", MAIN.format(variable=variable, wait=wait))


def levels(site, since="base"):
    report = json.loads(site.cli("check", "--since", since, "--format", "json").stdout)
    return [(finding["text"], finding["level"]) for finding in report["findings"]]


def check(site, **options):
    site.configure(since="base", **options)
    return site.check()


@pytest.fixture
def acme(site):
    """A project whose page has one right name, and one old mistake."""
    write_code(site)
    site.page(PAGE)
    site.commit("Start", tag="base")
    return site


def test_with_no_change_nothing_fails(acme):
    report = check(acme)
    assert report.ok
    assert [finding.text for finding in report.findings] == ["ACME_HOEM"]
    assert report.affected == ()


def test_what_a_commit_broke_fails_and_names_the_commit_and_the_line(acme):
    write_code(acme, variable="ACME_SOOTS")
    commit = acme.commit("Rename the variable")
    acme.commit("Do something else")
    new, old = check(acme).findings
    assert [(new.text, new.level), (old.text, old.level)] == [("ACME_SOOT", "warn"), ("ACME_HOEM", "info")]
    assert "main.go:13" in new.message
    assert commit[:8] in new.message
    assert "Rename the variable" in [evidence.quote for evidence in new.evidence]
    assert "since" not in old.message


@pytest.mark.parametrize("removed", ["variable", "file"])
def test_the_commit_is_named_once(acme, removed):
    acme.write("tools/lamp.sh", "echo clean\n")
    acme.page(PAGE + "\nRun `tools/lamp.sh`.\n")
    acme.write("tools/oven.sh", "echo bake\n")
    acme.commit("Add the tools")
    acme.git("tag", "--force", "base")
    if removed == "variable":
        write_code(acme, variable="ACME_WICK")
    else:
        (acme.root / "tools/lamp.sh").unlink()
    commit = acme.commit("Stop cleaning")
    output = acme.cli("check", "--since", "base").stdout
    assert "Stop cleaning" in output
    assert output.count(commit[:8]) == 1


def test_uncommitted_work_counts_and_the_repository_is_not_written(acme):
    write_code(acme, variable="ACME_SOOTS")

    def git_files():
        return {file: file.read_bytes() for file in (acme.root / ".git").rglob("*") if file.is_file()}

    before = git_files()
    assert levels(acme) == [("ACME_SOOT", "warn"), ("ACME_HOEM", "info")]
    assert git_files() == before


def test_a_mistake_that_the_change_wrote_fails_even_as_a_copy_of_an_old_one(acme):
    acme.page(PAGE.replace("# Acme", "# Acme\n\nFirst export `ACME_HOEM` here."))
    acme.write("docs/new.md", "Set `ACME_HOEM` to a folder.")
    assert levels(acme) == [("ACME_HOEM", "warn"), ("ACME_HOEM", "info"), ("ACME_HOEM", "warn")]


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("edit", ["shift", "reword", "rename", "split", "crlf"])
def test_an_old_mistake_stays_old_when_its_line_moves(acme, edit, is_committed):
    mistake = "Set `ACME_HOEM` to a folder."
    if edit == "shift":
        acme.page(PAGE.replace("# Acme", "# Acme\n\nWelcome.\n\nRead on."))
    elif edit == "reword":
        acme.page(PAGE.replace(mistake, "Point `ACME_HOEM` at a folder."))
    elif edit == "rename":
        (acme.root / "docs/index.md").rename(acme.root / "docs/guide.md")
    elif edit == "split":
        acme.page(PAGE.replace(mistake, ""))
        acme.write("docs/folders.md", f"# Folders\n\n{mistake}\n")
    else:
        acme.page(PAGE.replace("\n", "\r\n"))
    write_code(acme, wait=45)
    if is_committed:
        acme.commit()
    assert levels(acme) == [("ACME_HOEM", "info")]


def test_what_the_base_branch_did_meanwhile_is_not_this_change(acme):
    acme.git("checkout", "-b", "feature")
    write_code(acme, variable="ACME_SOOTS")
    acme.commit()
    acme.git("checkout", "main")
    acme.page(PAGE.replace("ACME_HOEM", "ACME_HOME"))
    acme.commit()
    acme.git("checkout", "feature")
    assert levels(acme, "main") == [("ACME_SOOT", "warn"), ("ACME_HOEM", "info")]


def clone(site, monkeypatch, *options):
    site.git("config", "uploadpack.allowFilter", "true")
    folder = site.root.parent / "clone"
    subprocess.run(["git", "clone", "--quiet", *options, site.root.as_uri(), folder], check=True)
    monkeypatch.chdir(folder)
    copy = Site.__new__(Site)
    copy.root = folder
    return copy


def test_a_pull_requests_merge_checkout_needs_a_depth_of_two(acme, monkeypatch):
    acme.git("checkout", "-b", "feature")
    write_code(acme, variable="ACME_SOOTS")
    branch = acme.commit()
    acme.git("checkout", "main")
    base = acme.commit("Move on")
    acme.git("merge", "--no-ff", "feature", "-m", f"Merge {branch} into {base}")
    shallow = clone(acme, monkeypatch, "--depth=2")
    assert levels(shallow, "HEAD^") == [("ACME_SOOT", "warn"), ("ACME_HOEM", "info")]


@pytest.mark.parametrize(
    ("options", "since", "says"),
    [
        (["--depth=1"], "HEAD^", "fetch-depth: 0"),
        (["--filter=blob:none"], "HEAD^", "partial"),
        ([], "mian", "`mian` is not a commit"),
        ([], "--output=x", "is not a commit"),
    ],
)
def test_a_base_that_cannot_be_read_fails_the_check_and_says_why(acme, monkeypatch, options, since, says):
    write_code(acme, wait=45)
    acme.commit()
    result = clone(acme, monkeypatch, *options).cli("check", f"--since={since}")
    assert result.exit_code == 1
    assert says in result.output
    assert "ACME_HOEM" in result.output


def test_a_rule_that_is_off_stays_off(acme):
    write_code(acme, variable="ACME_SOOTS")
    assert check(acme, rules={"unknown-name": "ignore"}).findings == ()


def test_an_accepted_finding_stays_accepted(acme):
    write_code(acme, variable="ACME_SOOTS")
    acme.configure(rules={"unknown-name": "warn"})
    acme.cli("accept")
    report = check(acme)
    assert report.findings == ()
    assert len(report.accepted) == 2


def test_wording_is_not_the_repositorys_concern(acme):
    acme.page("Version 2 is dramatically faster.")
    assert [(finding.rule, finding.level) for finding in check(acme).findings] == [("vague", "info")]


def test_a_path_that_the_change_deleted_fails(site):
    site.write("tools/old.sh", "echo old")
    site.write("tools/lamp.sh", "echo lamp")
    site.write("tools/keep.sh", "echo keep")
    site.page("Run `tools/old.sh` in this repository.\n\nRun `tools/lamp.sh` in this repository.")
    site.commit()
    site.git("rm", "tools/old.sh")
    site.commit(tag="base")
    site.git("rm", "tools/lamp.sh")
    site.commit()
    assert levels(site) == [("tools/old.sh", "info"), ("tools/lamp.sh", "warn")]


def test_the_manifest_is_read_at_the_base(site):
    site.write("pyproject.toml", "[project]\nname = 'acme'\nrequires-python = '>=3.9'\n")
    site.page("Acme requires Python 3.9 or later.")
    site.commit(tag="base")
    site.write("pyproject.toml", "[project]\nname = 'acme'\nrequires-python = '>=3.11'\n")
    [finding] = check(site, rules={"runtime-version": "info"}).findings
    assert finding.level == "warn"
    assert "pyproject.toml:3" in finding.message


RETRY = """
def send(request):
    if request.idempotency_key:
        retry_with_backoff(request)
"""
RETRY_PAGE = """
# Sending

A request with an idempotency key is retried with backoff.

Bodies may be empty.

| Header | Meaning |
|---|---|
| `Accept` | A media type |
| `Idempotency-Key` | Marks a request as safe to send twice |

Bread is baked on Mondays.
"""


@pytest.fixture
def retries(site):
    site.write("acme/client.py", RETRY)
    site.page(RETRY_PAGE)
    site.write("docs/changelog.md", "# Changelog\n\nAn idempotency key is retried with backoff.\n")
    site.commit(tag="base")
    site.write("acme/client.py", "def send(request):\n    pass\n")
    return site


def test_statements_about_what_changed_are_listed_best_first_and_fail_nothing(retries):
    report = check(retries)
    assert report.ok
    assert [(statement.span.file.name, statement.span.line) for statement in report.affected] == [
        ("index.md", 3),
        ("index.md", 10),
    ]
    assert report.affected[1].evidence[0].quote == "if request.idempotency_key:"


def test_a_statement_that_the_change_edited_is_not_listed(retries):
    retries.page(RETRY_PAGE.replace("is retried", "is not retried"))
    assert [statement.span.line for statement in check(retries).affected] == [10]


def test_a_renamed_page_is_not_an_edited_one(retries):
    retries.git("mv", "docs/index.md", "docs/sending.md")
    assert [statement.span.line for statement in check(retries).affected] == [3, 10]


@pytest.mark.parametrize(
    "path", ["tests/test_client.py", "uv.lock", "site/index.html", "fact-check-results.json", "README.md"]
)
def test_a_change_outside_the_products_code_affects_nothing(retries, path):
    retries.write("acme/client.py", RETRY)
    retries.write(path, RETRY)
    assert check(retries).affected == ()


def test_a_default_leads_to_its_option_though_its_line_does_not_name_it(site):
    code = MAIN.replace("defaultWait", "patience")
    site.write("main.go", code.format(variable="ACME_SOOT", wait=30))
    site.page("With no `--wait`, it gives up after half a minute.\n\nBread is baked on Mondays.")
    site.commit(tag="base")
    site.write("main.go", code.format(variable="ACME_SOOT", wait=90))
    [statement] = check(site).affected
    assert statement.span.line == 1
    assert statement.evidence[0].quote == "const patience = 90"


def test_without_since_nothing_is_listed(acme):
    assert acme.check().affected is None
