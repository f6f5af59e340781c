"""The report's place in the site: in the nav, and in neither the sitemap nor the search index."""

import re

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Link, Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.output.page import TITLE, ReportPage

# The content comes later, so that no Markdown extension or template plugin ever reads a quote.
# The RSS plugin fails on a page that has no file, unless it is a draft.
_PLACEHOLDER = f"""---
title: {TITLE}
search: {{exclude: true}}
render_macros: false
comments: false
draft: true
---
"""
_PATH_SEGMENT = re.compile(r"\w[\w .-]*")


def add_file(path: str, files: Files, config: MkDocsConfig) -> File:
    """Add an empty page for the report to the site's files, and return it."""
    name = path.strip("/").removesuffix(".md")
    if not all(_PATH_SEGMENT.fullmatch(part) for part in name.split("/")):
        raise FactcheckError(f"report_path: expected a path within the site, such as `facts`, not `{path}`")
    file = File.generated(config, f"{name}.md", content=_PLACEHOLDER, inclusion=InclusionLevel.NOT_IN_NAV)
    file.edit_uri = None
    for other in files:
        if other.dest_uri == file.dest_uri or other.src_uri == file.src_uri:
            raise FactcheckError(f"{other.src_uri} is where the report goes; set `report_path` to another")
    files.append(file)
    _exclude_from_git_authors(file, config)
    return file


def add_to_nav(file: File, nav: Navigation, files: Files, config: MkDocsConfig) -> None:
    """Append the report, unless the site's own `nav` gives it a place."""
    if files.get_file_from_path(file.src_uri) is not file:  # It was built with the default language.
        nav.items.append(Link(TITLE, file.url))
    elif not any(page.file is file for page in nav.pages):
        nav.items.append(file.page or Page(TITLE, file, config))


def fill(page: Page, report: ReportPage, config: MkDocsConfig) -> None:
    """Give the page its content and its table of contents."""
    page.content = report.html
    top = AnchorLink(TITLE, "fact-check", 1)
    top.children = [AnchorLink(title, anchor, 2) for anchor, title in report.sections.items()]
    page.toc = TableOfContents([top])
    _remove_from_search(page, config)


def _exclude_from_git_authors(file: File, config: MkDocsConfig) -> None:
    """Exclude the report from git-authors, whose warning about an untracked page fails strict builds."""
    git_authors = config.plugins.get("git-authors")
    if git_authors and file.src_uri not in git_authors.config["exclude"]:
        git_authors.config["exclude"] = [*git_authors.config["exclude"], file.src_uri]


def _remove_from_search(page: Page, config: MkDocsConfig) -> None:
    """Remove the page from the index of MkDocs' search plugin, which has no public API for that."""
    index = getattr(config.plugins.get("search"), "search_index", None)
    entries = getattr(index, "_entries", None)
    if entries:
        entries[:] = [entry for entry in entries if entry["location"].partition("#")[0] != page.url]
