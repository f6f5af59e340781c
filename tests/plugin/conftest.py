import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import open_tab
from tests.support.serving import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser(chromium):
    """One Chromium for a module. Playwright's event loop must not outlive it: other tests run their own."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tab(browser):
    with open_tab(browser) as tab:
        yield tab
