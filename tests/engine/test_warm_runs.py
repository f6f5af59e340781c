"""A warm run gives what a cold one would, whatever has changed in between."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mkdocs_factcheck
from mkdocs_factcheck import check, engine
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.project import Project
from tests.support.site import Site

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


@pytest.fixture
def git_calls(tmp_path, monkeypatch):
    """Returns what git was asked since the last call. Only the rule `stale-path` asks `check-ignore`."""
    log, wrapper = tmp_path / "git.log", tmp_path / "logging/git"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\necho "$@" >> {log}\nexec {shutil.which("git")} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(wrapper.parent), prepend=os.pathsep)

    def take():
        calls = log.read_text()
        log.unlink()
        return calls

    return take


CHANGES = {
    "page": lambda site: site.page(PAGE.replace("a few", "four")),
    "new page": lambda site: site.write("docs/new.md", "TBD"),
    "config": lambda site: site.configure(vague={"allow": "a few days"}),
    "cited file": lambda site: site.write("app.py", "WAIT = 4\nenv('ACME_DEBUG')"),
    "code": lambda site: site.write("untracked.py", "env('ACME_SIGNUP')"),
    "staged code": lambda site: (site.write("src/new.py", "env('ACME_SIGNUP')"), site.git("add", "-A")),
    "code under a stale index": lambda site: (
        site.git("read-tree", "HEAD"),
        site.check(),
        site.write("src/new.py", "env('ACME_SIGNUP')"),
    ),
    "manifest": lambda site: site.write(
        "pyproject.toml", "[project]\nname = 'acme'\nrequires-python = '>=3.9'"
    ),
    "overlooked manifest": lambda site: (
        site.git("update-index", "--assume-unchanged", "pyproject.toml"),
        CHANGES["manifest"](site),
    ),
    "code that keeps its time and size": lambda site: (
        os.utime(site.write("untracked.py", "env('ACME_SIGNIN')"), (0, 0)),
        site.check(),
        os.utime(site.write("untracked.py", "env('ACME_SIGNUP')"), (0, 0)),
    ),
    "private ignore rule": lambda site: site.write(".git/info/exclude", "src/old.py"),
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


def test_a_linked_work_tree_sees_a_change_of_the_shared_ignore_rules(project, tmp_path):
    project.git("worktree", "add", str(tmp_path / "linked"))

    def rules():
        return {each.rule for each in check(config_file=tmp_path / "linked/mkdocs.yml").findings}

    assert "stale-path" in rules()
    project.write(".git/info/exclude", "src/old.py")
    assert "stale-path" not in rules()


def test_a_change_of_the_mailmap_is_seen_through_the_cache(project):
    project.commit("More", author="Other")
    project.page("2<!-- fact: git=contributors -->")
    assert project.check().facts[0].current == "2"
    project.write(".mailmap", "Acme <acme@example.com> <other@example.com>")
    assert project.check().facts[0].current == "1"


def test_a_git_without_perl_patterns_gives_the_same_findings(project, tmp_path, monkeypatch):
    usual = project.findings("unknown-name")
    shutil.rmtree(project.root / ".cache")
    (git := tmp_path / "bin/git").parent.mkdir()
    git.write_text(f'#!/bin/sh\ncase " $* " in *" -P "*) exit 128;; esac\nexec {shutil.which("git")} "$@"\n')
    git.chmod(0o755)
    monkeypatch.setenv("PATH", str(git.parent), prepend=os.pathsep)
    assert project.findings("unknown-name") == usual != []


def test_a_tracked_file_that_git_would_ignore_is_code_whatever_else_is_untracked(project):
    project.write("settings.py", "env('ACME_SIGNUP')")
    project.commit()
    project.write(".git/info/exclude", "settings.py")
    assert project.findings("unknown-name") == []
    project.write("notes.txt", "Buy milk.")
    assert project.findings("unknown-name") == []


@pytest.mark.parametrize(("name", "others"), [("[new] code.py", 0), ("né.py", 0), ("new.py", 150)])
def test_an_untracked_file_is_code(project, name, others):
    for number in range(others):
        project.write(f"data/{number}.txt", "")
    project.write(name, "env('ACME_SIGNUP')")
    assert project.findings("unknown-name") == []


def test_an_ignored_file_is_out_of_reach_beside_a_damaged_submodule(project):
    module = Site(project.root / "module")
    module.commit()
    project.commit()
    module.write(".git/index", "damaged")
    project.write(".git/info/exclude", "token")
    project.write("token", "8")
    project.page("8<!-- fact: file=token -->")
    assert "ignored by git" in project.check().facts[0].reason


def test_the_folder_that_a_first_run_makes_for_the_cache_is_no_change(project, git_calls):
    project.write(".gitignore", ".cache/")
    with Project(load_site(None)) as first:
        assert first.repository.ignored == []  # Git answers before the cache is there.
        engine.run(first, engine.select_files(first.site))
    assert "check-ignore" in git_calls()
    project.check()
    assert "check-ignore" not in git_calls()


def test_the_rules_run_again_only_for_another_version_of_the_package(project, git_calls, tmp_path):
    package = shutil.copytree(Path(mkdocs_factcheck.__file__).parent, tmp_path / "copy/mkdocs_factcheck")

    def rules_ran():
        environment = os.environ | {"PYTHONPATH": str(package.parent)}
        subprocess.run([sys.executable, "-m", "mkdocs_factcheck", "check"], env=environment, check=False)
        return "check-ignore" in git_calls()

    assert [rules_ran(), rules_ran()] == [True, False]
    with (package / "sources/git/history.py").open("a") as deep_module:
        deep_module.write("# Another version.\n")
    assert rules_ran()


def test_a_site_large_enough_to_be_shared_among_processes_gives_the_same_findings(project):
    project.write("docs/deep.md", "> " * 200)
    command = [sys.executable, "-m", "mkdocs_factcheck", "check"]
    *alone, _ = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    shutil.rmtree(project.root / ".cache")
    project.write("docs/long.md", "Plain words.\n\n" * 40_000)
    *shared, _ = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    assert shared == alone != []


REFERENCE = """
    | Variable | Default |
    |---|---|
    | `ACME_PORT` | `1` |
    | `ACME_WORKERS` | `1` |

    | Option | Default |
    |---|---|
    | `--retries` | `1` |
"""
GO_MAIN = 'package main\nimport "flag"\nvar retries = flag.Int("retries", defaultRetries, "")\n'
# Each file, in the versions that it may take. None is a file that was deleted.
CODE_VERSIONS = {
    "acme/limits.py": ["PORT = 1", "PORT = 2", "PORT = (", None],
    "acme/server.py": [
        "import os\nfrom acme.limits import PORT\nos.getenv('ACME_PORT', PORT)",
        "import os\nos.getenv('ACME_PORT', 3)\nos.getenv('ACME_WORKERS', 4)",
        None,
    ],
    "cmd/main.go": [GO_MAIN, GO_MAIN.replace('"retries"', '"retry"')],
    "cmd/defaults.go": ["package main\nconst defaultRetries = 1", "package main\nconst defaultRetries = 5"],
}


@pytest.mark.parametrize("seed", range(3))
def test_any_series_of_changes_to_the_code_is_seen_through_the_cache(project, seed):
    project.page(REFERENCE)
    project.write("go.mod", "module example.com/acme")
    for path, versions in CODE_VERSIONS.items():
        project.write(path, versions[0])
    project.commit()

    choices = random.Random(seed)
    seen = [project.findings()]
    for _ in range(6):
        path = choices.choice(list(CODE_VERSIONS))
        version = choices.choice(CODE_VERSIONS[path])
        if version is None:
            (project.root / path).unlink(missing_ok=True)
        else:
            project.write(path, version)
        if choices.random() < 0.3:
            project.commit()
        warm = project.findings()
        shutil.rmtree(project.root / ".cache")
        assert warm == project.findings()
        seen.append(warm)
    assert any(findings != seen[0] for findings in seen)


def test_an_entry_that_cannot_be_compared_does_not_keep_a_run_cold(project, git_calls):
    project.write("app.py", "import os\nWAIT = 3\nos.getenv('ACME_PORT', find_port())")
    project.write("docs/reference.md", REFERENCE)
    project.configure(references=[{"page": "docs/reference.md", "source": "app.py"}])
    first = project.findings("cannot-check")
    assert "check-ignore" in git_calls()
    assert project.findings("cannot-check") == first != []
    assert "check-ignore" not in git_calls()
