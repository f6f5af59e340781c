"""Read a page that needs JavaScript, through Chromium."""

from __future__ import annotations

import asyncio
import shutil
import time
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import Outage, SourceError, missing_extra
from mkdocs_factcheck.files import too_large
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.sources.web.messages import WebRequest, WebResponse

if TYPE_CHECKING:
    from playwright.async_api import Page, Route

_EXECUTABLES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_SETTLE_MILLISECONDS = 5000


async def render(request: WebRequest) -> WebResponse:
    """Return the page's HTML once its scripts have settled."""
    try:
        from playwright import async_api  # It is an optional extra.
    except ImportError:
        raise missing_extra("`render: true`", "browser") from None

    async with async_api.async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(executable_path=_find_chromium())
        except async_api.Error:
            advice = "put `chromium` on PATH, or run `playwright install chromium`"
            raise SourceError(f"Chromium did not start; {advice}") from None
        try:
            page = await browser.new_page(service_workers="block", accept_downloads=False)
            await _open(page, request)
            with suppress(async_api.TimeoutError):  # A page that polls never becomes idle.
                await page.wait_for_load_state("networkidle", timeout=_SETTLE_MILLISECONDS)
            html = await page.content()
        except async_api.Error as error:
            cause = redact_url(error.message.splitlines()[0])
            raise Outage(f"the browser could not load it: {cause}") from None
        finally:
            await asyncio.shield(browser.close())

    body = html.encode(errors="replace")
    if len(body) > limits.SOURCE_BYTES:
        raise too_large("the page", limits.SOURCE_BYTES)
    return WebResponse(redact_url(page.url), body, "text/html; charset=utf-8", time.time())


def _find_chromium() -> str | None:
    """Return a browser on PATH. With None, Playwright uses the one that it installed."""
    for name in _EXECUTABLES:
        path = shutil.which(name)
        if path:
            return path
    return None


async def _open(page: Page, request: WebRequest) -> None:
    """Go to the URL, and send the request's headers to its origin only."""
    from playwright.async_api import Error  # It is an optional extra.

    def is_same_origin(url: str) -> bool:
        return urlsplit(url)[:2] == urlsplit(request.url)[:2]

    async def add_headers(route: Route) -> None:
        # Chromium would carry added headers along a redirect, so each hop comes back here by itself.
        with suppress(Error):
            headers = route.request.headers | dict(request.headers)
            await route.fulfill(response=await route.fetch(headers=headers, max_redirects=0))

    if request.headers:
        await page.route(is_same_origin, add_headers)
    response = await page.goto(request.url, timeout=0)
    if response is None or response.ok:
        return
    if response.status == 429 or response.status >= 500:
        raise Outage(f"HTTP {response.status}")
    raise SourceError(f"HTTP {response.status}")
