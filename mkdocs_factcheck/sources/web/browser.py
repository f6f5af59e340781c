"""Pages that need JavaScript, read through Chromium."""

import asyncio
import shutil
import time
from contextlib import suppress
from urllib.parse import urlsplit

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import Outage, SourceError, missing_extra
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.sources.web.client import WebRequest, WebResponse

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_SETTLE_MS = 5000


def render(request: WebRequest, seconds: float) -> WebResponse:
    """The page's HTML once its scripts have settled."""
    try:
        return asyncio.run(asyncio.wait_for(_render(request), seconds))
    except TimeoutError:
        raise Outage("the browser could not load it in time") from None


async def _render(request: WebRequest) -> WebResponse:
    try:
        from playwright.async_api import Error, Route, async_playwright
        from playwright.async_api import TimeoutError as StillBusy
    except ImportError:
        raise missing_extra("`render: true`", "browser") from None

    async def add_headers(route: Route) -> None:
        # Chromium would carry added headers along a redirect, so each hop comes back here by itself.
        with suppress(Error):
            reply = await route.fetch(headers=route.request.headers | dict(request.headers), max_redirects=0)
            await route.fulfill(response=reply)

    async with async_playwright() as playwright:
        try:
            executable = next(filter(None, map(shutil.which, _BROWSERS)), None)
            browser = await playwright.chromium.launch(executable_path=executable)
        except Error:
            raise SourceError(
                "Chromium did not start; put `chromium` on PATH, or run `playwright install chromium`"
            ) from None
        try:
            page = await browser.new_page(service_workers="block", accept_downloads=False)
            if request.headers:
                await page.route(lambda url: urlsplit(url)[:2] == urlsplit(request.url)[:2], add_headers)
            reply = await page.goto(request.url, timeout=0)
            if reply and not reply.ok:
                raise (Outage if reply.status == 429 or reply.status >= 500 else SourceError)(
                    f"HTTP {reply.status}"
                )
            with suppress(StillBusy):  # A page that polls never falls idle.
                await page.wait_for_load_state("networkidle", timeout=_SETTLE_MS)
            body, url = (await page.content()).encode(errors="replace"), page.url
        except Error as error:
            raise Outage(
                f"the browser could not load it: {redact_url(error.message.splitlines()[0])}"
            ) from None
        finally:
            await asyncio.shield(browser.close())
    if len(body) > limits.SOURCE_BYTES:
        raise SourceError(f"the page is larger than the limit of {limits.SOURCE_BYTES // limits.MEGABYTE} MB")
    return WebResponse(redact_url(url), body, "text/html; charset=utf-8", time.time())
