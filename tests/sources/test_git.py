"""Facts from git, and git under the settings that users have."""

import os

import pytest

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.sources.git.code_search import search_code
from mkdocs_factcheck.sources.git.diff import diff_against
from mkdocs_factcheck.sources.git.history import History
from mkdocs_factcheck.sources.git.past import PastRepository
from mkdocs_factcheck.sources.git.repository import Repository


@pytest.fixture
def history(site):
    site.write("app.py", "def run(): ...\n")
    site.commit("Start", "2026-01-10", "v1.9.0")
    site.write("app.py", "def run(compact=False): ...\n")
    site.commit("Add a mode", "2026-02-10", "v1.10.0", author="Other")
    site.commit("Fix the API", "2026-03-10", "api-0.3.0")
    site.commit("Fix --output=x", "2026-04-10", "v2.0.0rc1")


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ("latest-tag", "v1.10.0"),
        ("latest-tag tag=v1.9.*", "v1.9.0"),
        ("latest-tag tag=api-*", "api-0.3.0"),
        ("latest-tag until=2026-01", "v1.9.0"),
        ("tag-date", "2026-02-10"),
        ("tag-date tag=1.9.0", "2026-01-10"),
        ("first-tag", "v1.9.0"),
        ("first-tag adding=compact paths=app.py", "v1.10.0"),
        ("first-commit", "2026-01-10"),
        ("first-commit grep=^fix", "2026-03-10"),
        ("last-commit paths=app.py", "2026-02-10"),
        ("commit-count", "4"),
        ("commit-count tag=v1.10.0", "2"),
        ("commit-count since=2026-02-10 until='March 2026'", "2"),
        ("commit-count grep=--output=x", "1"),
        ("commit-count paths=--all", "0"),
        ("contributors", "2"),
    ],
)
def test_git_facts(get, history, keys, value):
    assert get(f"git={keys}") == value


def test_a_git_fact_in_a_shallow_clone_is_an_error(site, get, history):
    site.write(".git/shallow", site.git("rev-parse", "HEAD") + "\n")
    assert "fetch-depth" in get("git=commit-count")


def test_a_new_tag_is_seen_through_the_cache(site, get, history):
    assert get("git=latest-tag") == "v1.10.0"
    site.git("tag", "1.11.0")
    assert get("git=latest-tag") == "1.11.0"


def test_a_build_number_makes_no_pre_release(site, get, history):
    for tag in ("v2.1.0+run.9", "v2.1.0+run.88", "v2.2.0-rc.1+run.90"):
        site.git("tag", tag)
    assert get("git=latest-tag") == "v2.1.0+run.88"


def test_the_trial_merge_of_a_pull_request_is_not_counted(site, get, history):
    base = site.git("rev-parse", "HEAD")
    branch = site.commit("Propose a change")
    site.git("checkout", "--detach", base)
    site.git("merge", "--no-ff", branch, "-m", f"Merge {branch} into {base}", author="GitHub")
    assert get("git=commit-count") == "5"
    assert get("git=contributors") == "2"
    assert len(History(Repository(site.root), site.root).commits) == 5


def test_a_changed_mailmap_file_is_seen_through_the_cache(site, get, history):
    site.git("config", "mailmap.file", str(site.write("../names", "")))
    assert get("git=contributors") == "2"
    site.write("../names", "Acme <acme@example.com> <other@example.com>\n")
    assert get("git=contributors") == "1"


@pytest.mark.parametrize(
    "setting",
    [
        "color.grep=always",
        "color.diff=always",
        "grep.lineNumber=true",
        "grep.column=true",
        "diff.suppressBlankEmpty=true",
        "diff.orderFile=missing",
        "GIT_LITERAL_PATHSPECS=1",
        "GIT_NOGLOB_PATHSPECS=1",
        "GIT_GLOB_PATHSPECS=1",
        "GIT_ICASE_PATHSPECS=1",
        "GIT_DIFF_OPTS=-u0",
    ],
)
def test_the_users_settings_do_not_change_what_git_answers(site, monkeypatch, setting):
    site.write("old.py", "")
    site.write("app.py", "ACME_HOME\n\nfirst\n")
    site.page("ACME_IN_PROSE")
    site.commit(tag="v1")
    site.write("app.py", "ACME_HOME\n\nsecond\n")
    site.git("rm", "old.py")
    site.commit()
    name, value = setting.split("=")
    if name.isupper():
        monkeypatch.setenv(name, value)
    else:
        site.git("config", name, value)

    repository = Repository(site.root)
    history = History(repository, site.root)
    assert search_code(history, ["ACME_"], r"(?m)^ACME_\w+") == ["ACME_HOME"]
    assert list(history.removals(["old.py"])) == ["old.py"]
    assert [line.number for line in diff_against(repository, "v1").hunks("app.py")] == [1, 2, 3, 3]


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for git is a shell script")
def test_newer_gits_words_for_a_partial_clone_get_the_same_advice(site, monkeypatch):
    git = site.write("../bin/git", "#!/bin/sh\necho 'fatal: unable to read tree (1a2b)' >&2\nexit 128\n")
    git.chmod(0o755)
    monkeypatch.setenv("PATH", str(git.parent))
    with pytest.raises(SourceError, match="clone it without `--filter`"):
        Repository(site.root).run("log")


def test_the_past_differs_only_in_files_whose_content_has_changed(site):
    files = {name: site.write(name, name) for name in ("touched", "edited", "deleted")}
    past = PastRepository(Repository(site.root), site.commit())
    os.utime(files["touched"], (0, 0))
    site.write("edited", "anew")
    files["deleted"].unlink()
    added = site.write("added", "")
    assert sorted(past.old_blobs) == ["added", "deleted", "edited"]
    assert [past.read_file(file).decode() for file in files.values()] == list(files)
    assert not past.has_file(added)


def test_a_blob_that_is_missing_or_too_large_does_not_spoil_the_next(site):
    blob = site.git("hash-object", "-w", str(site.write("a.txt", "twelve bytes")))
    blobs = Repository(site.root).blobs
    with pytest.raises(SourceError, match="partial"):
        blobs.read("1" * 40, limit=100)
    with pytest.raises(SourceError, match="limit"):
        blobs.read(blob, limit=5)
    assert blobs.read(blob, limit=100) == b"twelve bytes"
