"""Ordinary checklists: each line is compared with a branch that delivers it, and with one that does not."""

import os
import textwrap

import pytest

from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.plans.audit import audit_page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.diff import diff_against
from tests.support.site import Site

BASE = {
    "acme/client.py": """
        TIMEOUT = 30
        POOL_SIZE = 4

        def fetch(url):
            return legacy_open(url)

        def legacy_open(url):
            return open_socket(url)

        def parse_header(line):
            return line.split(":")

        class Session:
            def close(self):
                self.closed = True
        """,
    "acme/cli.py": """
        import optparse

        def main():
            print_banner()
            send_telemetry_ping()
            return get_user(1)

        def get_user(number):
            return number
        """,
    "acme/old_cache.py": "STORE = {}\n",
    "acme/util.py": "def slug(text):\n    return text.lower().replace(' ', '-')\n",
    "acme/vendor/six.py": "PY3 = True\n",
    "bin/deploy": "#!/bin/sh\necho deploying\n",
    "tests/test_client.py": "def test_fetch():\n    assert fetch('a')\n",
    "pyproject.toml": '[project]\nrequires-python = ">=3.9"\ndependencies = ["httpx>=0.24", "six"]\n',
    "README.md": "# Acme\n\nInstall it with pip.\n",
    "CHANGELOG.md": "# Changes\n",
    ".gitignore": "build/\n",
}
DELIVERED = {
    "acme/client.py": """
        from .headers import parse_header

        TIMEOUT = 60
        POOL_SIZE = 4
        MAX_RETRIES = 3

        def fetch(url, verify_tls=True):
            for attempt in range(MAX_RETRIES):
                sleep(exponential_backoff(attempt))
            return open_socket(url)

        class Session:
            def close(self):
                self.closed = True

            def refresh(self):
                self.token = login()
        """,
    "acme/cli.py": """
        import argparse

        def main():
            parser.add_argument("--dry-run")
            print_banner()
            return load_user(1)

        def load_user(number):
            return number
        """,
    "acme/headers.py": 'def parse_header(line):\n    return line.split(":")\n',
    "acme/limits.py": "class RateLimiter:\n    def allow(self):\n        return self.tokens > 0\n",
    "acme/api/__init__.py": "",
    "acme/api/routes.py": '@app.get("/health")\ndef health():\n    return "ok"\n',
    "acme/old_cache.py": None,
    "acme/util.py": None,
    "acme/text.py": BASE["acme/util.py"],
    "acme/vendor/six.py": None,
    "bin/deploy": "#!/bin/sh\nset -euo pipefail\necho deploying\n",
    "migrations/002_users.sql": "ALTER TABLE users ADD COLUMN last_login timestamp;\n",
    "tests/test_client.py": BASE["tests/test_client.py"]
    + "def test_redirect_loop():\n    assert fetch('b')\n",
    "tests/test_limits.py": "def test_allows():\n    assert RateLimiter().allow()\n",
    "pyproject.toml": '[project]\nrequires-python = ">=3.11"\ndependencies = ["httpx>=0.28.1", "tenacity"]\n',
    "README.md": "# Acme\n\nInstall it with pip.\n\n## Proxies\n\nSet `ACME_PROXY`.\n",
    "CHANGELOG.md": "# Changes\n\n- Requests are retried.\n",
    ".gitignore": "build/\n.cache/\n",
    "Dockerfile": "FROM python\n",
}
ITEMS = [
    "Create `acme/limits.py`",
    "Create acme/api/__init__.py",
    "Create `acme/limits.py` with a `RateLimiter` class",
    "Add a `RateLimiter` class",
    "Add a RateLimiter class",
    "Implement `RateLimiter.allow()` in `acme/limits.py`",
    "Add `Session.refresh`",
    "Add `MAX_RETRIES` to `acme/client.py`",
    "Add MAX_RETRIES to client.py",
    "In `acme/client.py`, add a `verify_tls` parameter to `fetch`",
    "Add a `verify_tls` parameter to `fetch()`",
    "`acme/cli.py`: add `--dry-run`",
    "CLI: add a --dry-run flag",
    "Add exponential backoff to `acme/client.py`",
    "Add a `GET /health` endpoint",
    "Add a `last_login` column to the `users` table",
    "Add a migration under `migrations/`",
    "Add a Dockerfile",
    "Add `.cache/` to `.gitignore`",
    "Add `tenacity` to `pyproject.toml`",
    "Add `set -euo pipefail` to `bin/deploy`",
    "Delete `acme/old_cache.py`",
    "Remove the old_cache.py module",
    "Remove the `acme/vendor/` folder",
    "Delete `acme/vendor`",
    "`acme/old_cache.py` removed",
    "Remove `legacy_open`",
    "Remove `legacy_open()` from `acme/client.py`",
    "Drop `six` from `pyproject.toml`",
    "Remove the telemetry ping from `acme/cli.py`",
    "Rename `get_user` to `load_user`",
    "Rename `acme/util.py` to `acme/text.py`",
    "Rename `acme/util.py` → `text.py`",
    "Move `parse_header` from `acme/client.py` to `acme/headers.py`",
    "Extract `parse_header` into `acme/headers.py`",
    "Replace `optparse` with `argparse` in `acme/cli.py`",
    "Switch from `optparse` to `argparse`",
    "Migrate `acme/cli.py` from `optparse` to `argparse`",
    "Migrate `acme/cli.py` to `argparse`",
    "Use `argparse` instead of `optparse` in `acme/cli.py`",
    "Set `TIMEOUT` to 60 in `acme/client.py`",
    "Raise `TIMEOUT` from 30 to 60",
    "Change `TIMEOUT` to `60`",
    "Bump httpx to 0.28 in pyproject.toml",
    "Upgrade `httpx` to 0.28",
    "Update `requires-python` to `>=3.11`",
    "New module `acme/limits.py`",
    "`acme/limits.py`",
    "`RateLimiter` class",
    "Added `MAX_RETRIES`",
    "Set up the `acme/api/` package",
    "Get rid of `legacy_open`",
    "Stop using `optparse`",
    "Update `acme/cli.py` to use `argparse`",
    "Split `parse_header` out of `acme/client.py` into `acme/headers.py`",
    "Write tests in `tests/test_limits.py`",
    "Add `test_redirect_loop` to `tests/test_client.py`",
    "Add a test for redirect loops in `tests/test_client.py`",
    "Add tests for `RateLimiter`",
    "Document `ACME_PROXY` in the README",
    "Document `ACME_PROXY`",
    "Add a section on proxies to `README.md`",
    "Mention retries in `CHANGELOG.md`",
    "Update `fetch()` in `acme/client.py` to accept a `verify_tls` argument",
    "Add `test_redirect_loop`",
]


@pytest.fixture(scope="module")
def branches(tmp_path_factory):
    """`delivered` does the work, `touched` only writes about it in the same files, `idle` does other work."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        promise = "".join(f"# TODO: {item}\n" for item in ITEMS)
        touched = {
            name: textwrap.dedent(text)
            + ("\nThanks.\n" if name.endswith(".md") else promise + "touched = 1\n")
            for name, text in BASE.items()
        }
        sites = {}
        for name, files in {
            "delivered": DELIVERED,
            "touched": touched,
            "idle": {"other.py": "x = 1\n"},
        }.items():
            site = Site(tmp_path_factory.mktemp(name) / "acme")
            for state in (BASE, files):
                for path, text in state.items():
                    (site.root / path).unlink() if text is None else site.write(path, text)
                site.commit()
            project = Project(load_site(site.root / "mkdocs.yml"))
            sites[name] = project, diff_against(project.repository, "HEAD~1")
    return sites


def result_of(branch, item):
    project, diff = branch
    (row,) = audit_page(project, Page.parse(project.root / "plan.md", f"- [x] {item}\n"), diff).rows
    return row.result


@pytest.mark.parametrize("item", ITEMS)
def test_delivered_work_is_done(branches, item):
    result = result_of(branches["delivered"], item)
    assert result.status == "DONE", result.evidence


@pytest.mark.parametrize("item", ITEMS)
def test_a_tick_a_touched_file_and_a_comment_prove_nothing(branches, item):
    result = result_of(branches["touched"], item)
    assert result.status in ("NOT DONE", "UNVERIFIABLE"), result.evidence


@pytest.mark.parametrize("item", ITEMS)
def test_absent_work_is_not_done(branches, item):
    result = result_of(branches["idle"], item)
    assert result.status == "NOT DONE", result.evidence


@pytest.mark.parametrize(
    ("item", "status", "evidence"),
    [
        (
            "Add `MAX_RETRIES` and `MIN_DELAY` to `acme/client.py`",
            "PARTIAL",
            "no `MIN_DELAY` in acme/client.py",
        ),
        ("Create `acme/limits.py` and `acme/quota.py`", "PARTIAL", "acme/quota.py does not exist"),
        ("Create `acme/limits.py` with a `TokenBucket` class", "PARTIAL", "no `TokenBucket`"),
        ("Create `src/limits.py`", "CHANGED", "acme/limits.py was added in its place"),
        ("Add `RateLimiter` to `acme/client.py`", "CHANGED", "acme/limits.py:1"),
        ("Move `acme/util.py` to `acme/strings.py`", "CHANGED", "moved to acme/text.py instead"),
        ("Delete `acme/util.py`", "CHANGED", "moved to acme/text.py"),
        ("Set `TIMEOUT` to 6 in `acme/client.py`", "NOT DONE", "no `TIMEOUT` set to `6`"),
        ("Set `POOL_SIZE` to 60", "NOT DONE", "no `POOL_SIZE` set to `60`"),
        ("Upgrade `httpx` to 0.2", "NOT DONE", "`0.2`"),
        ("Add `--dry` to `acme/cli.py`", "NOT DONE", "no `--dry`"),
        ("Add a `DELETE /health` endpoint", "NOT DONE", "no `DELETE /health`"),
        ("Use `RateLimiter` in `acme/client.py`", "NOT DONE", "no `RateLimiter` in acme/client.py"),
        ("Call `refresh()` from `acme/cli.py`", "NOT DONE", "no `refresh()` in acme/cli.py"),
        ("Add `verify_tls` to `parse_header`", "UNVERIFIABLE", "outside `parse_header`"),
        ("Create `acme/limits.py` with Redis persistence", "UNVERIFIABLE", "check that"),
        ("Add `MAX_RETRY`", "NOT DONE", "no `MAX_RETRY`"),
        ("Remove `print_banner`", "NOT DONE", "still at acme/cli.py:5"),
        ("Add `ACME_PROXY`", "NOT DONE", "in the changed code"),
        ("Add tests for `parse_header`", "NOT DONE", "in the changed tests"),
        ("Add tests for `RateLimiter` under concurrent bursts", "UNVERIFIABLE", "tests/test_limits.py:2"),
        ("Fix the race in `fetch`", "UNVERIFIABLE", "read the diff"),
        ("Add connection pooling to `acme/client.py`", "UNVERIFIABLE", "alone proves nothing"),
        ("Refactor `acme/client.py`", "UNVERIFIABLE", "alone proves nothing"),
        ("Make the error messages friendlier", "UNVERIFIABLE", "names no file or code"),
        ("Rotate the API keys", "UNVERIFIABLE", "no diff shows this"),
        ("Run the migration in production", "UNVERIFIABLE", "no diff shows this"),
        ("Verify that backups restore", "UNVERIFIABLE", "no diff shows this"),
        ("Set `SENTRY_DSN` in the Heroku dashboard", "UNVERIFIABLE", "no diff shows this"),
        ("Create `build/report.json`", "UNVERIFIABLE", "ignored by git"),
        ("Edit `/etc/nginx/acme.conf`", "UNVERIFIABLE", "outside the repository"),
        ("Create `../backend/api.py`", "UNVERIFIABLE", "outside the repository"),
        ("Delete `acme/never.py`", "UNVERIFIABLE", "not there at the base either"),
        ("Create `acme/cli.py`", "UNVERIFIABLE", "already there at the base"),
    ],
)
def test_work_that_is_not_quite_as_planned(branches, item, status, evidence):
    result = result_of(branches["delivered"], item)
    assert result.status == status, result.evidence
    assert evidence in result.evidence
