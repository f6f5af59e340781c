"""List the statements that mention what a change touched."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from mkdocs_factcheck.codebase.index import CodeIndex
from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind
from mkdocs_factcheck.engine.since.change import Change, ChangedLine
from mkdocs_factcheck.engine.since.ranking import RankedPart, rank_parts
from mkdocs_factcheck.engine.since.topics import ChangeTopic, find_topics
from mkdocs_factcheck.findings import AffectedStatement, Span
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.pages import Page

_MAX_STATEMENTS = 20
_MIN_SCORE = 0.8
# A statement that scores far below the best one is about something else.
_MIN_SHARE_OF_BEST = 0.3
_QUOTED_TERMS = 2
# Symbols are left out, since their lines spell their names as the pages do.
_KINDS = (DeclarationKind.OPTION, DeclarationKind.ENV, DeclarationKind.SETTING)
_MAX_FILES_TO_INDEX = 50


def find_affected(change: Change, pages: Sequence[Page]) -> list[AffectedStatement]:
    """Return the statements that the change may have outdated, best first, except those that it edited."""
    topics = find_topics(change.code_files, _changed_declarations(change))
    if not topics:
        return []
    statements = _statements(change, rank_parts(pages, topics), topics)
    return list(islice(statements, _MAX_STATEMENTS))


def _statements(
    change: Change, ranked_parts: list[RankedPart], topics: Mapping[str, ChangeTopic]
) -> Iterator[AffectedStatement]:
    min_score = _MIN_SCORE
    for ranked in ranked_parts:
        if ranked.score < min_score:
            return
        part = ranked.part
        span = part.page.span(part.start, part.end)
        is_past = page_kinds.describes_past(change.project, part.page, part.block)
        if is_past or page_kinds.is_generated(change.project, part.page) or _was_edited(change, span):
            continue
        min_score = max(min_score, ranked.score * _MIN_SHARE_OF_BEST)
        lines = dict.fromkeys(topics[term].line for term in ranked.terms[:_QUOTED_TERMS])
        yield AffectedStatement(span, tuple(change.quote(line) for line in lines))


def _was_edited(change: Change, span: Span) -> bool:
    """Whether the change wrote one of the span's lines. A line that came from another page is not new."""
    changed = change.file_at(span.file)
    if changed is None:
        return False
    for number in range(span.line, span.end_line + 1):
        line = changed.added_by_number.get(number)
        if line and line.text not in change.removed_prose:
            return True
    return False


def _changed_declarations(change: Change) -> Iterator[tuple[str, ChangedLine]]:
    """Yield each name that was removed or got another default or other choices, with its line.

    The line of a default may not spell the name, as in `const defaultWait = 45`.
    """
    paths = {changed.path for changed in change.code_files if changed.old_lines}
    if not paths or len(paths) > _MAX_FILES_TO_INDEX:
        return
    for kind in _KINDS:
        old = _declared_in(change.base_project.code, kind, paths)
        new = _declared_in(change.project.code, kind, paths)
        for key, before in old.items():
            after = new.get(key)
            if after is None:
                location = before.location
            elif _allowed_values(before) != _allowed_values(after):
                location = after.default.location if after.default else after.location
            else:
                continue
            yield before.name, ChangedLine(location.path, location.line, location.quote, after is None)


def _declared_in(
    index: CodeIndex, kind: DeclarationKind, paths: set[str]
) -> dict[tuple[str, str], Declaration]:
    """Return what these files of the project's own repository declare, by scope and name."""
    found = index.in_files(kind, lambda tree, path: tree.repo is None and path in paths).found
    return {(declaration.parent, declaration.name): declaration for declaration in found}


def _allowed_values(declaration: Declaration) -> tuple[str | None, tuple[str, ...] | None]:
    default = declaration.default.text if declaration.default else None
    return default, declaration.choices
