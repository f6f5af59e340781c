import os
import shutil

import pytest
from hypothesis import settings

from tests.support.claude import StandIn
from tests.support.server import Server
from tests.support.site import TODAY, Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _sealed_environment(monkeypatch):
    """No test sees the developer's key, proxy or git settings, and each runs on the same day."""
    for name in os.environ:
        if name.upper().startswith(("ANTHROPIC_", "GIT_", "GITHUB_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(TODAY.timestamp())))


@pytest.fixture
def site(tmp_path, monkeypatch):
    """An MkDocs project in a new git repository, which is also the working directory."""
    site = Site(tmp_path / "acme")
    monkeypatch.chdir(site.root)
    return site


@pytest.fixture
def web():
    with Server() as server:
        yield server


@pytest.fixture
def claude(monkeypatch):
    """A stand-in for Claude's API, at which the real SDK is pointed."""
    with StandIn() as stand_in:
        monkeypatch.setenv("ANTHROPIC_API_KEY", "test-key")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", stand_in.url)
        yield stand_in


@pytest.fixture(scope="session")
def chromium():
    """The path of Chromium. With REQUIRE_EXTRAS set, as in CI, its absence is a failure."""
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("REQUIRE_EXTRAS") else pytest.skip)("there is no `chromium` on PATH")
    return path
