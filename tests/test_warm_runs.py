"""A warm run gives what a cold one would, whatever has changed in between."""

import os
import shutil
import subprocess
import sys
from unittest import mock

import pytest

from mkdocs_factcheck import engine
from mkdocs_factcheck.sources import cache

PAGE = """
    Acme requires Python 3.9. It took a few days. It waits 3<!-- fact: file=app.py symbol=WAIT --> seconds.

    Set `ACME_SIGNUP` in `src/old.py`. A release is expected in 2027.

    Acme 1.1.0 was released on 20 August 2025. The repository has 2 commits.
"""


@pytest.fixture
def project(site):
    site.write("docs/bulk.md", f"```\n{'Enough for findings to be remembered. ' * 6000}\n```")
    site.write("pyproject.toml", "[project]\nname = 'acme'\nrequires-python = '>=3.11'")
    site.write("app.py", "WAIT = 3\nenv('ACME_DEBUG')")
    site.write("src/old.py", "old = 1")
    site.page(PAGE)
    site.commit("Start", "2025-01-10")
    (site.root / "src/old.py").rename(site.root / "src/new.py")
    site.commit("Move", "2025-03-10")
    return site


CHANGES = {
    "page": lambda site: site.page(PAGE.replace("a few", "four")),
    "new page": lambda site: site.write("docs/new.md", "TBD"),
    "config": lambda site: site.configure(vague={"allow": "a few days"}),
    "cited file": lambda site: site.write("app.py", "WAIT = 4\nenv('ACME_DEBUG')"),
    "code": lambda site: site.write("untracked.py", "env('ACME_SIGNUP')"),
    "manifest": lambda site: site.write(
        "pyproject.toml", "[project]\nname = 'acme'\nrequires-python = '>=3.9'"
    ),
    "file restored": lambda site: site.write("src/old.py", "old = 1"),
    "commit": lambda site: site.commit("More", "2025-04-10"),
    "tag": lambda site: site.git("tag", "v1.1.0"),
    "date": lambda site: os.environ.update(SOURCE_DATE_EPOCH="1900000000"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_seen_through_the_cache(project, change):
    before = project.findings()
    assert project.findings() == before
    CHANGES[change](project)
    warm = project.findings()
    shutil.rmtree(project.root / ".cache")
    assert warm == project.findings() != before


def test_the_rules_run_again_only_for_another_version_of_the_package(project):
    project.check()
    with mock.patch.object(engine, "_side_by_side", return_value=[]) as rules:
        project.check()
        assert not rules.called
        with mock.patch.object(cache, "_code_version", return_value="another"):
            project.check()
        assert rules.called


def test_a_site_large_enough_to_be_shared_among_processes_gives_the_same_findings(project):
    project.write("docs/deep.md", "> " * 200)
    command = [sys.executable, "-m", "mkdocs_factcheck", "check"]
    *alone, _ = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    shutil.rmtree(project.root / ".cache")
    project.write("docs/long.md", "Plain words.\n\n" * 40_000)
    *shared, _ = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    assert shared == alone != []
