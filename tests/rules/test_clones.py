"""Clones that lack something never give a wrong answer, and related repositories are asked by name."""

import shutil
import subprocess

import pytest

import mkdocs_factcheck
from tests.support.site import Site

TRUE = """
    ---
    factcheck: {require_evidence: true}
    ---

    The project started in January 2026. The repository has 3 commits.

    Acme 1.0.0 was released on 2026-01-12. We added the importer in February 2026.

    Set `ACME_CACHE` and `ACME_THEME`, as `src/acme/conf.py` shows.
"""


@pytest.fixture
def origin(site):
    site.write("src/acme/old.py", "env('ACME_CACHE')\n")
    site.write("bin/run.py", "env('ACME_THEME')\n")
    site.commit("Start", "2026-01-12", tag="v1.0.0")
    site.git("mv", "src/acme/old.py", "src/acme/conf.py")
    site.commit("Add the importer", "2026-02-03")
    site.page(TRUE)
    site.commit("Describe it", "2026-04-20")
    site.git("config", "uploadpack.allowFilter", "true")
    return site


def clone(origin, *options):
    folder = origin.root.parent / "clone"
    origin.git("clone", *options, origin.root.as_uri(), str(folder))
    return folder


def findings(folder):
    return mkdocs_factcheck.check(config_file=folder / "mkdocs.yml").findings


def skipped(folder):
    """The messages, which must all be `cannot-check`."""
    found = findings(folder)
    assert {finding.rule for finding in found} == {"cannot-check"}
    return " ".join(finding.message for finding in found)


def test_a_whole_clone_bears_the_page_out(origin):
    assert findings(clone(origin)) == ()


def test_a_shallow_clone_names_the_mend_once(origin):
    assert skipped(clone(origin, "--depth=1")).count("fetch-depth: 0") == 1


def test_a_deepened_clone_is_not_answered_from_the_cache(origin):
    folder = clone(origin, "--depth=1")
    assert findings(folder)
    origin.git("-C", str(folder), "fetch", "--unshallow", "--tags")
    assert findings(folder) == ()


def test_a_sparse_checkout_misses_no_file_and_no_variable(origin):
    folder = clone(origin)
    origin.git("-C", str(folder), "sparse-checkout", "set", "docs", "bin")
    assert "sparse" in skipped(folder)


def test_a_partial_clone_finds_a_move_without_the_old_contents(origin):
    origin.write("src/acme/conf.py", "env('ACME_CACHE')\nmore = 1\n")
    origin.git("mv", "src/acme/conf.py", "src/acme/new.py")
    origin.page("See `src/acme/old.py`.")
    origin.commit("Move and change", "2026-05-01")
    [finding] = findings(clone(origin, "--filter=blob:none"))
    assert (finding.rule, finding.text) == ("stale-path", "src/acme/old.py")


def test_a_source_archive_is_not_judged(origin):
    shutil.rmtree(origin.root / ".git")
    assert "not in a git repository" in skipped(origin.root)


@pytest.mark.parametrize("ignored", ["", "vendor/"])
def test_an_archive_inside_another_repository_is_not_held_against_that_log(origin, tmp_path, ignored):
    outer = Site(tmp_path / "outer")
    outer.write(".gitignore", ignored)
    outer.commit("Start", "2020-01-01", tag="v1.0.0")
    shutil.copytree(origin.root, outer.root / "vendor/acme", ignore=shutil.ignore_patterns(".git"))
    assert "does not track" in skipped(outer.root / "vendor/acme")


def test_one_package_of_many_is_not_held_against_the_whole_log(tmp_path):
    outer = Site(tmp_path / "outer")
    outer.commit("Start", "2020-01-01", tag="v1.0.0")
    outer.write("libs/acme/pyproject.toml", "[project]\nname = 'acme'")
    outer.write("libs/acme/mkdocs.yml", "site_name: Acme")
    outer.write("libs/acme/docs/index.md", "Acme started in 2026. Acme 1.0.0 was released on 2026-01-12.")
    outer.commit()
    assert "not the project's alone" in skipped(outer.root / "libs/acme")


def test_a_repository_of_docs_does_not_date_the_product(origin):
    origin.git("remote", "add", "origin", "https://example.com/org/acme-docs.git")
    origin.page("Acme started in 2015.")
    assert "not the project's alone" in skipped(origin.root)
    origin.write("package.json", {"name": "acme"})
    assert [finding.rule for finding in origin.findings()] == ["timeline"]


def test_a_machine_without_git_says_so(origin, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in skipped(origin.root)


def test_a_repository_with_no_commit_is_not_judged(site):
    site.page(
        "The project started in 2020. See `src/old.py` and `ACME_X_Y`. Acme 1.0.0 was released in 2020."
    )
    assert "no commit yet" in skipped(site.root)


def test_an_ignored_page_is_a_generated_copy(origin):
    origin.write("docs/copy.md", "Acme has 40 commits. See `src/acme/old.py`. It will end in 2020.")
    assert len(findings(origin.root)) == 3
    origin.write(".gitignore", "docs/copy.md")
    assert findings(origin.root) == ()


def test_an_old_commit_is_not_judged_by_later_tags(origin):
    origin.page("Acme has 1 release. Acme 1.1.0 was released on 2026-05-01.")
    old = origin.commit("Prepare", "2026-05-01")
    origin.commit("Release", "2026-06-01", tag="v1.1.0")
    assert len(findings(origin.root)) == 2
    origin.git("checkout", old)
    assert findings(origin.root) == ()


def test_git_runs_only_for_a_claim_and_never_once_for_each(origin, monkeypatch):
    calls, run = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda command, **how: calls.append(command) or run(command, **how)
    )

    def count(pages, text):
        for number in range(pages):
            origin.write(f"docs/page{number}.md", text.format(number))
        shutil.rmtree(origin.root / ".cache", ignore_errors=True)
        calls.clear()
        origin.check()
        return len(calls)

    origin.page("# Acme")
    assert count(3, "Plain words, `code` and {}.") == 0
    claims = "Acme has 5{0} commits. See `src/acme/old.py`, `src/n{0}.py` and `ACME_N{0}`."
    assert count(2, claims) == count(12, claims)
    calls.clear()
    origin.check()
    assert not any("log" in command or "grep" in command for command in calls)


@pytest.fixture
def backend(origin, tmp_path):
    backend = Site(tmp_path / "backend")
    backend.write("pyproject.toml", "[project]\nrequires-python = '>=3.12'")
    backend.write("api/auth.py", "env('BACKEND_TOKEN')")
    backend.commit("Add secret billing", "2024-05-06", tag="v1.0.0")
    backend.git("mv", "api/auth.py", "api/login.py")
    backend.commit("Rename", "2024-06-01")
    origin.write("related-repos.json", {"repos": {"backend": {"path": "../backend"}}})
    origin.configure(repos="related-repos.json")
    return backend


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The backend started in January 2026.", "2024-05-06"),
        ("The `backend` repository has 3 commits.", "2"),
        ("## Backend\n\nThe repository has 3 commits.", "2"),
        ("Backend 1.0.0 was released on 2026-01-12.", "2024-05-06"),
        ("## Backend 1.0.0 (2026-01-12)", "2024-05-06"),
        ("The backend requires Python 3.9+.", "3.12"),
        ("See `api/auth.py`.", "api/login.py"),
        ("Set `BACKEND_TOKENS`.", "BACKEND_TOKEN"),
    ],
)
def test_a_related_repository_answers_for_itself_in_private(origin, backend, text, expected):
    origin.page(text)
    [finding] = origin.findings()
    assert finding.expected == expected
    assert all(evidence.private for evidence in finding.evidence)
    assert "secret" not in finding.message


def test_a_related_repositorys_commit_is_private_evidence(origin, backend):
    origin.page("---\nfactcheck: {require_evidence: true}\n---\n\nWe added billing in May 2024.")
    [support] = origin.check().supports
    assert [(each.private, each.source[:8]) for each in support.evidence] == [(True, "backend:")]


def test_a_related_repository_that_is_absent_is_named(origin, backend):
    shutil.rmtree(backend.root)
    origin.page("The backend started in January 2026.")
    assert "clone it there" in skipped(origin.root)


def test_a_paragraph_about_a_related_repository_does_not_claim_the_next(origin, backend):
    origin.page("The backend started in May 2024.\n\nThe project started in January 2026.")
    assert origin.findings() == []


def test_private_evidence_is_on_the_command_line_and_not_in_the_built_site(origin, backend):
    origin.configure(repos="related-repos.json", require_evidence=["docs/**"], evidence=["retros/**"])
    origin.write("retros/one.md", "The secret import handled 1,200 invoices.")
    origin.page("We added billing in May 2024. We added billing in 2021. The import handled 5 invoices.")
    shown = origin.cli("check").output
    assert "secret billing" in shown
    assert "secret import" in shown
    assert origin.build().returncode == 0
    built = [file for file in (origin.root / "site").rglob("*") if file.suffix in (".html", ".json")]
    assert any("no commit or evidence file supports" in file.read_text("utf-8") for file in built)
    assert not any("secret" in file.read_text("utf-8") for file in built)


def test_evidence_that_a_sparse_checkout_leaves_out_is_not_missed(origin):
    origin.configure(evidence=["retros/**"])
    origin.write("retros/outage.md", "The outage lasted 45 minutes.")
    origin.page("---\nfactcheck: {require_evidence: true}\n---\n\nThe outage lasted 45 minutes.")
    origin.commit("Look back", "2026-05-01")
    folder = clone(origin, "--sparse")
    origin.git("-C", str(folder), "sparse-checkout", "set", "docs")
    assert {each.rule for each in findings(folder)} == {"cannot-check"}
    assert any("sparse-checkout disable" in each.message for each in findings(folder))


def test_releases_are_not_counted_in_a_clone_that_took_only_some_tags(origin):
    origin.page("Acme has 2 releases.")
    origin.commit("Release", "2026-05-01", tag="v1.1.0")
    folder = clone(origin, "--no-tags")
    origin.git("-C", str(folder), "fetch", "origin", "tag", "v1.1.0")
    [finding] = findings(folder)
    assert finding.rule == "cannot-check"
    assert "git fetch --tags" in finding.message


def test_a_clone_without_old_trees_names_the_mend(origin):
    origin.page("See `src/acme/old.py`.")
    origin.commit("Point at it", "2026-05-01")
    [finding] = findings(clone(origin, "--filter=tree:0"))
    assert "clone it without `--filter`" in finding.message


def test_an_archive_is_one_cause_for_every_rule(site):
    shutil.rmtree(site.root / ".git")
    site.page("The project started in March 2025. Acme 1.0.0 was released on 3 May 2025.")
    [finding] = site.check().findings
    assert "check it in a clone" in finding.message
