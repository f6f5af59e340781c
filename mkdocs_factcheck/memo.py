"""Remember what the rules that need no set-up found, until anything changes that they can see.

They see the pages, the config, the date and the repositories. A run in which all of that is as it was
neither imports those rules nor decodes a page for them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

from .errors import SourceError
from .findings import Edit, Evidence, Finding, Level, Mend, relative
from .pages import Page
from .project import Project
from .site import absolute
from .sources.cache import derived_key
from .sources.files import digest, stamp
from .sources.git import Repository

# A smaller site is checked in about the time that it takes to ask git whether anything has changed.
_WORTHWHILE_CHARACTERS = 200_000


def prepare(project: Project, files: Iterable[Path]) -> None:
    """Have git start on what `recall` will ask, while these pages are read."""
    with suppress(OSError):
        if any(size >= _WORTHWHILE_CHARACTERS for size in accumulate(file.stat().st_size for file in files)):
            project.repository.look_ahead()


def recall(project: Project, pages: Sequence[Page], find: Callable[[], list[Finding]]) -> list[Finding]:
    """What `find` gives."""
    if sum(len(page.source) for page in pages) < _WORTHWHILE_CHARACTERS:
        return find()
    try:
        inputs = _inputs(project, pages)
    except SourceError:  # Without git, there is no quick way to know that no file has changed.
        return find()
    key = derived_key("findings", str(project.is_partial), *map(str, project.options.rules.items()))
    known = project.cache.get(key)
    # Git does not tell of a change to a file that it ignores, or has been told to overlook.
    if known and known["inputs"] == inputs and known["watched"] == _stamped(known["watched"]):
        project.watched.update(map(Path, known["watched"]))
        return [_from_row(row, project) for row in known["findings"]]
    findings = find()
    # What could not be checked may be within reach the next time.
    if not any(finding.rule == "cannot-check" for finding in findings):
        rows, watched = [*map(_to_row, findings)], _stamped(project.watched)
        project.cache.set(key, {"inputs": inputs, "findings": rows, "watched": watched})
    return findings


def _stamped(files: Iterable[Path | str]) -> dict[str, str]:
    return {str(file): stamp(file) for file in files}


def _inputs(project: Project, pages: Sequence[Page]) -> str:
    repositories = [project.repository_named(name) for name in (None, *project.related)]
    cache = absolute(project.root / project.options.cache_dir)
    return digest(
        *map(str, (Path.cwd(), project.today, project.root, project.site.settings, project.options)),
        *(part for each in repositories for part in _stamps(each, cache)),
        *(f"{page.file} {page.fingerprint}" for page in pages),
    )


def _stamps(repository: Repository, cache: Path) -> Iterator[str]:
    """The refs, the settings, and each file that is not as it was committed."""
    yield repository.state
    yield str(repository.config)
    yield from map(stamp, repository.exclude_files)
    # Git may have looked before the cache, or the ignored folder that holds it, was made.
    own = f"{relative(cache, repository.root)}/"
    yield from (path for path in repository.ignored if not (path.startswith(own) or own.startswith(path)))
    yield from (f"{path} {state}" for path, state in repository.changes.items() if not path.startswith(own))


def _to_row(finding: Finding) -> list[Any]:
    span, mend = finding.span, finding.mend
    evidence = [(each.source, each.quote, each.label, each.private) for each in finding.evidence]
    edits = mend and [[(each.span.start, each.span.end, each.replacement) for each in mend.edits], mend.sure]
    words = finding.problem, finding.advice, finding.expected
    return [finding.rule, str(span.file), span.start, span.end, words, evidence, edits, finding.level]


def _from_row(row: list[Any], project: Project) -> Finding:
    rule, file, start, end, (problem, advice, expected), quotes, edits, level = row
    text, evidence = project.text(Path(file)), tuple(Evidence(*each) for each in quotes)
    mend = edits and Mend(tuple(Edit(text.span(a, b), new) for a, b, new in edits[0]), edits[1])
    return Finding(rule, text.span(start, end), problem, advice, expected, evidence, mend, level=Level(level))
