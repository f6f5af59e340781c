"""A report as one built site shows it: where its links lead, and what a published page may say."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, urljoin

from mkdocs_factcheck.files import work_tree
from mkdocs_factcheck.findings import Evidence, FactResult, Finding, Report, Span, relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.excerpt import SentenceInContext, excerpt
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.web.addresses import redact_url


@dataclass(frozen=True, slots=True)
class Address:
    """`url` is relative to the site's root."""

    url: str
    edit_url: str | None = None


@dataclass(frozen=True, eq=False)
class View:
    """Only a preview, which the author alone sees, shows what is private."""

    project: Project
    report: Report
    addresses: Mapping[Path, Address]
    is_preview: bool
    has_marks: bool

    @cached_property
    def pages(self) -> dict[Path, Page]:
        return {each.file: self.project.page(each.file) for each in self.report.contents}

    @cached_property
    def facts(self) -> dict[str, FactResult]:
        return {fact.id: fact for fact in self.report.facts}

    @cached_property
    def _includes(self) -> dict[Path, tuple[Path, ...]]:
        return {each.file: each.includes for each in self.report.contents if each.includes}

    def shown_in(self, file: Path) -> list[Path]:
        """The file, and those that it pulls in at any depth."""
        files, seen = [file], {file}
        for each in files:
            files += [other for other in self._includes.get(each, ()) if other not in seen]
            seen.update(self._includes.get(each, ()))
        return files

    @cached_property
    def _homes(self) -> dict[Path, Address]:
        """A file that is no page is seen on the first page that pulls it in."""
        hosts = [file for file in reversed(self._includes) if file in self.addresses]
        pulled_in = {file: self.addresses[host] for host in hosts for file in self.shown_in(host)}
        return {**pulled_in, **self.addresses}

    def name(self, file: Path) -> str:
        return relative(file, self.project.root)

    def url(self, file: Path, origin: str) -> str | None:
        """The link from the page at `origin` to the page that shows the file."""
        return link(self._homes[file].url, origin) if file in self._homes else None

    def edit_url(self, file: Path) -> str | None:
        if not file.is_file():  # A plugin made the page.
            return None
        if file in self.addresses and self.addresses[file].edit_url:
            return self.addresses[file].edit_url
        if not self._editable or not file.is_relative_to(self._top):
            return None
        known, url = self._editable
        return urljoin(url, quote(relative(file, known.parent)))

    @cached_property
    def _editable(self) -> tuple[Path, str] | None:
        """A page whose edit link ends in its path. Those of other files follow from it."""
        for file, address in self.addresses.items():
            if address.edit_url and address.edit_url.endswith(quote(self.name(file))):
                return file, address.edit_url
        return None

    @cached_property
    def _top(self) -> Path:
        return work_tree(self.project.root) or self.project.root

    def excerpt(self, span: Span) -> SentenceInContext | None:
        """A published report does not quote a file that the site does not show, such as a README."""
        is_shown = span.file in self.pages and (self.is_preview or span.file in self._homes)
        return excerpt(self.pages[span.file], span) if is_shown else None

    def change(self, finding: Finding) -> tuple[str, str] | None:
        """The old value and the new. The old one is empty where the finding knows only what is right."""
        edits = finding.fix.edits if finding.fix else ()
        if len(edits) == 1 and edits[0].span == finding.span:
            return finding.text, edits[0].replacement
        fact = self.facts.get(finding.fact or "")
        if finding.rule == "fact-drift" and fact and fact.baseline and fact.current:
            return fact.baseline, fact.current
        return ("", finding.expected) if finding.expected and finding.rule != "fact-new" else None

    def evidence(self, given: Iterable[Evidence]) -> list[Evidence]:
        return [each for each in given if self.is_preview or not each.private]

    def quote(self, fact: FactResult) -> str | None:
        return fact.quote if self.is_preview or not fact.private else None

    def public(self, text: str) -> str:
        """The text with no credentials, and with paths that tell nothing of this machine."""
        pattern, names = self._folders

        def renamed(path: re.Match[str]) -> str:
            name = names[path[1]]
            return "" if name == "." and path[2] else name + path[2]

        return redact_url(pattern.sub(renamed, text) if "/" in text else text)

    @cached_property
    def _folders(self) -> tuple[re.Pattern[str], dict[str, str]]:
        """Each spelling of a known folder that leads outside the repository, with its stand-in."""
        known = {Path.home(): "~"} | {folder: folder.name for folder in self.project.related.values()}
        known |= {self._top: self.name(self._top), self.project.root: "."}
        names = {folder.as_posix(): name for folder, name in known.items() if len(folder.parts) > 1}
        for folder, name in known.items():
            is_within = Path.cwd().is_relative_to(self._top) and folder.is_relative_to(self._top)
            if not is_within and re.search(r"/[^.]", path := relative(folder)):
                names[path] = name
        spellings = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        return re.compile(rf"(?<![\w./-])({spellings})(/|(?![\w-]))"), names


def link(url: str, origin: str) -> str:
    """A URL of the site, relative to another. It starts with a dot, so no file's name can be a scheme."""
    path = posixpath.relpath(f"/{url}", posixpath.dirname(f"/{origin}"))
    path += "/" if url.endswith("/") or not url else ""
    return path if path.startswith(("./", "../")) else f"./{path}"
