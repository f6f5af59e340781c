"""Redraw the pictures of the report and of the inline marks, from a build of the example manual."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from demo import EXAMPLE, staged
from playwright.sync_api import Page, sync_playwright

IMAGES = EXAMPLE.parent / "docs" / "images"
WIDTH = 760


def build_preview(folder: Path) -> Path:
    config = folder / "mkdocs.yml"
    text = config.read_text(encoding="utf-8")
    config.write_text(
        text.replace("- factcheck:\n", "- factcheck:\n      annotate: always\n"), encoding="utf-8"
    )
    command = [sys.executable, "-m", "mkdocs", "build", "--quiet", "--no-directory-urls"]
    environment = os.environ | {"NO_MKDOCS_2_WARNING": "1", "no_proxy": "127.0.0.1"}
    subprocess.run(command, cwd=folder, env=environment, check=True)
    return folder / "site"


def draw_report(tab: Page, site: Path) -> None:
    """The top of the report, down to the end of its first wrong default."""
    tab.goto((site / "factcheck-report.html").as_uri())
    tab.get_by_label("Rule").select_option("wrong-default")
    tab.evaluate("scrollTo(0, 0)")
    bottom = tab.locator(".fc-finding:visible").first.evaluate("row => row.getBoundingClientRect().bottom")
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": bottom}
    tab.screenshot(path=IMAGES / "report.png", full_page=True, clip=clip)


def draw_marks(tab: Page, site: Path) -> None:
    """A page with no markers: ticks, findings, and the card of its stale default."""
    tab.goto((site / "commands.html").as_uri())
    tab.add_style_tag(content=".md-footer { display: none }")
    tab.locator("mark", has_text="8080").click()
    tab.mouse.move(0, 0)
    tab.evaluate("scrollTo(0, 0)")
    tab.screenshot(path=IMAGES / "inline.png", animations="disabled")


def main() -> None:
    IMAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, staged(Path(scratch, "tidewatch")) as folder:
        site = build_preview(folder)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            tab = browser.new_page(viewport={"width": WIDTH, "height": 750})
            draw_report(tab, site)
            draw_marks(tab, site)
    print(f"Wrote report.png and inline.png in {IMAGES}")


if __name__ == "__main__":
    main()
