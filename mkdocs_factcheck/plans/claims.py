"""What one step claims. Each of its names and code blocks belongs to the file that was named last."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from mkdocs_factcheck.pages.page import Sentence
from mkdocs_factcheck.plans.clauses import clauses_of
from mkdocs_factcheck.plans.listings import Listing, claims_of_commands, purpose_after
from mkdocs_factcheck.plans.model import MAX_NAMES, Claim, CodeClaim, EditClaim, FileClaim, Name, Subject
from mkdocs_factcheck.plans.paths import extension, is_prose, paths_in, subject_of, tails_of
from mkdocs_factcheck.plans.requests import Request, request_of
from mkdocs_factcheck.plans.steps import Step
from mkdocs_factcheck.plans.verbs import Verb
from mkdocs_factcheck.plans.words import single_spaced, stems_of

_TESTS = re.compile(r"(?i:\b(?:tests?|assertions?|fixtures?|coverage|regressions?)\b)|\bRED\b")
_TEST_NAME = re.compile(r"(?:\w+ ){0,2}(?:test_|Test[A-Z])\w*(?![\w./])")
_PASSES = re.compile(r"\b(?:pass|green)\b", re.IGNORECASE)
_DOCS = re.compile(r"^(?:document|describe|explain|mention)\b|\b(?:docs?|documentation|guide|notes)\b", re.I)
_REMARK = re.compile(r"(?:Run|Expected|Note)\b[^:]{0,20}:|If |Do not |Don't ")
_WRITES = re.compile(
    r"\b(?:add|append|insert|replace|with|to|write|change|update|new|create)\b", re.IGNORECASE
)
_MAX_FILES = 50


@dataclass(frozen=True)
class Surroundings:
    """What a step has around it: the files that its task lists, and its heading."""

    files: tuple[str, ...]
    heading: Step | None
    is_path: Callable[[str], bool]
    deleted: tuple[str, ...] = ()

    @cached_property
    def _by_tail(self) -> dict[str, list[str]]:
        """Each file under the ends of its path, and `README.md` also as `README`."""
        files = defaultdict(list)
        for file in self.files:
            for tail in {*tails_of(file), file.rpartition(".")[0]}:
                files[tail].append(file)
        return dict(files) | {file.rstrip("/"): [file] for file in self.files}

    def lists(self, path: str) -> bool:
        return self._by_tail.get(path.rstrip("/")) == [path]

    def completed(self, paths: Sequence[str], *, is_sure: bool = False) -> tuple[str, ...]:
        """The paths in full. Where a task lists its files, any other may be one that is only spoken of."""
        known: list[str] = []
        for path in paths:
            same = self._by_tail.get(path.rstrip("/"), [])
            if path.startswith("/"):
                same = [tail for tail in tails_of(path) if self.lists(tail)][:1]
            is_within = any(self.lists(path[: slash.end()]) for slash in re.finditer("/", path))
            if len(same) == 1:
                known += same
            elif not same and (is_sure or is_within or not self.files):
                known.append(path)
        return tuple(dict.fromkeys(known))


@dataclass
class _Edit:
    """The words of a step that are about one place."""

    files: tuple[str, ...] = ()
    names: list[Name] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    removes: bool = False


def claims_of(step: Step, around: Surroundings, file: str | None = None) -> tuple[Claim, ...]:
    """With a `file`, the step is that file's line in a list, and all that it says is about that file."""
    return _Walk(step, around, file).claims()


class _Walk:
    def __init__(self, step: Step, around: Surroundings, file: str | None) -> None:
        self._step, self._around, self._is_entry = step, around, file is not None
        self._claims: list[Claim] = []
        self._edits = [_Edit((file,) if file else ())]
        # The sentence above the next code block, and the old text that this block may replace.
        self._lead = ""
        self._old: tuple[str, ...] = ()

    def claims(self) -> tuple[Claim, ...]:
        step = self._step
        for sentence in step.sentences:
            self._sentence(sentence, is_title=sentence is step.sentences[0])
        for block in step.body:
            if block.kind == "code":
                self._listing(Listing.of(step.page, block))
            else:
                for sentence in step.page.sentences_in(block):
                    self._sentence(sentence, is_title=False)
        return tuple(dict.fromkeys([*self._claims, *self._edit_claims()]))

    def _listing(self, listing: Listing) -> None:
        lead, purpose = self._lead, purpose_after(self._lead)
        old, self._old, self._lead = self._old, listing.lines if purpose == "old" else (), ""
        named = (
            self._around.completed([listing.file], is_sure=True) if listing.file else self._edits[-1].files
        )
        files = named or self._inherited
        if not named and self._subject == "tests" and "tests" not in map(subject_of, files):
            files = ()
        if lead.startswith("If "):
            return
        if listing.is_commands or listing.is_shell:
            commands = list(claims_of_commands(listing))
            self._claims += commands
            if commands or not (old or _takes_shell(listing, named, files, lead)):
                return
        if listing.language in ("diff", "patch"):
            self._claims.append(listing.as_patch(files))
        elif purpose == "removed":
            self._claims.append(CodeClaim((), listing.lines, files))
        elif purpose == "new" and (files or old or listing.language not in ("", "text", "mermaid")):
            self._claims.append(CodeClaim(listing.lines, old, files, is_prose(f"a.{listing.language}")))

    def _sentence(self, sentence: Sentence, *, is_title: bool) -> None:
        self._lead = single_spaced(sentence.masked_text)
        if _REMARK.match(self._lead) and not is_title:
            return
        around, is_placed = self._around, self._is_entry
        clauses = clauses_of(sentence, around.is_path)
        is_told = self._lead.startswith("In ") or any(
            clause.verb and clause.verb.changes for clause in clauses
        )
        for clause in clauses:
            request = request_of(clause, has_place=is_placed, is_whole_item=is_title and len(clauses) == 1)
            if request.verb in (Verb.RUN, Verb.OPERATE):
                continue
            self._claims += request.departures
            for claim in request.files:
                if is_title or "/" in claim.path or around.completed(claim.files):
                    self._claims.append(replace(claim, path=(*around.completed([claim.path]), claim.path)[0]))
            places = () if self._is_entry else self._places(request, is_title=is_title, is_told=is_told)
            is_placed |= bool(places) and not request.files
            self._note(request, places, is_title=is_title)

    def _note(self, request: Request, places: tuple[str, ...], *, is_title: bool) -> None:
        """The keywords of a place are those of the clause that names it, or else the title's."""
        edit = self._edits[-1]
        if places and not edit.files:
            edit.files, edit.keywords = places, [] if request.keywords and not is_title else edit.keywords
        elif places and places != edit.files:
            self._edits.append(edit := _Edit(places))
        if request.verb is Verb.LOOK and self._subject != "tests":
            return
        edit.names += request.names
        removes = request.verb is Verb.REMOVE
        if not edit.keywords and (request.verb or places or (is_title and edit.files)):
            edit.keywords, edit.removes = list(request.keywords), removes
        elif is_title and removes == edit.removes and request.verb:
            edit.keywords += request.keywords

    def _places(self, request: Request, *, is_title: bool, is_told: bool) -> tuple[str, ...]:
        around = self._around
        if request.places and (is_told or around.files or is_title):
            in_full = all("/" in place for place in request.places)
            return around.completed(request.places, is_sure=is_told and (is_title or in_full))
        # As in "`cli.py`: add a flag".
        if (
            request.verb is None
            and request.names
            and re.match(r"[^ :]+(?: \([^()]*\))?(?::| [—–-] )", self._lead)
        ):
            text = request.names[0].text
            return around.completed(paths_in(text, is_sure=around.is_path(text)))
        return ()

    @cached_property
    def _subject(self) -> Subject:
        words = self._step.words
        is_for_tests = _TESTS.search(words.partition(" to ")[0]) or _TEST_NAME.match(self._step.title)
        if is_for_tests and not _PASSES.search(words):
            return "tests"
        return "docs" if _DOCS.search(words) else "code"

    @cached_property
    def _inherited(self) -> tuple[str, ...]:
        """The files of a step that names none: those that its group or heading names, or its task lists."""
        around = self._around
        for outer in (self._step.parent, None if around.files else around.heading):
            if outer and outer is not self._step and (named := around.completed(outer.paths[:_MAX_FILES])):
                return named
        return around.files[:_MAX_FILES]

    def _edit_claims(self) -> Iterator[Claim]:
        """Where a step gives a file's code, or moves or deletes whole files, its words add nothing."""
        code = [claim for claim in self._claims if isinstance(claim, CodeClaim)]
        coded = {file for claim in code for file in claim.files}
        whole = {claim.path for claim in self._claims if isinstance(claim, FileClaim)}
        for_tests = self._subject == "tests"
        apt = tuple(file for file in self._inherited if (subject_of(file) == "tests") == for_tests)
        for edit in self._edits:
            names = _without_files(edit.names, edit.files)
            if code and not (
                edit.files and coded.isdisjoint(edit.files) and any(name.firm for name in names)
            ):
                continue
            is_described = any(name.firm for name in names) or (edit.files and (names or edit.keywords))
            if whole and whole.issuperset(edit.files) and not is_described:
                continue
            if self._is_entry and not (names or edit.keywords):
                continue
            # As in "Remove the old throttle", in a task that deletes `throttle.ts`.
            if edit.removes and edit.keywords and not (names or edit.files):
                stems = stems_of(" ".join(edit.keywords))
                if gone := [path for path in self._around.deleted if stems <= stems_of(path)]:
                    yield from (FileClaim("delete", path) for path in gone)
                    continue
            groups: list[tuple[str, ...]] = [(file,) for file in edit.files if len(names) <= MAX_NAMES]
            for files in groups or [apt or (() if for_tests else self._inherited)]:
                keywords = tuple(dict.fromkeys(edit.keywords))
                is_placed = bool(groups) and not self._is_entry
                yield EditClaim(files, names, keywords, self._subject, edit.removes, is_placed)


def _without_files(names: Sequence[Name], files: Sequence[str]) -> tuple[Name, ...]:
    """A file is not expected to hold its own name."""
    tails = {tail for file in files for tail in tails_of(file) if "/" in tail or "." in tail}
    return tuple(name for name in dict.fromkeys(names) if tails.isdisjoint(paths_in(name.text, is_sure=True)))


def _takes_shell(listing: Listing, named: tuple[str, ...], files: tuple[str, ...], lead: str) -> bool:
    """Whether shell code is to be written into a file."""
    if re.match(r"git (?:add|commit)|chmod|mkdir|cd ", "".join(listing.lines[:1]).lstrip()):
        return False
    is_told = bool(_WRITES.search(lead))
    if any(re.search(r"\.(?:sh|bash|zsh|ps1|cmd)$|(?:^|/)[^./]+$", file) for file in files):
        return is_told or not listing.is_commands
    return (
        is_told
        and lead.rstrip().endswith(":")
        and any(extension(file) in ("md", "yml", "yaml") for file in named)
    )
