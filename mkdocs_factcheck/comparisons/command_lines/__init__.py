"""The project's own command lines and flags, compared with the code."""

from collections.abc import Iterator, Sequence

from mkdocs_factcheck.comparisons.command_lines.invocations import check_invocation
from mkdocs_factcheck.comparisons.command_lines.lone_flags import LoneFlags
from mkdocs_factcheck.comparisons.command_lines.mistakes import Verdict, report
from mkdocs_factcheck.comparisons.command_lines.programs import Programs
from mkdocs_factcheck.findings import Confirmation, Finding
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.command_lines.model import CommandLine
from mkdocs_factcheck.mentions.command_lines.search import commands_in_example, commands_in_prose
from mkdocs_factcheck.mentions.examples import find_examples
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page


def compare(subjects: Subjects, pages: Sequence[Page]) -> list[Finding | Confirmation]:
    """Check each command line on the pages, and each flag that appears without its program."""
    pages = [page for page in pages if "`" in page.source or "--" in page.source or page.code_blocks]
    if not pages:
        return []
    programs = Programs(subjects)
    lone_flags = LoneFlags(programs)
    verdicts: list[Verdict] = []
    without_program = []
    for line in _command_lines(subjects, pages, programs):
        start = programs.position_in(line.words)
        if start is None:
            without_program.append(line)
            continue
        line_verdicts = check_invocation(programs, line, start)
        verdicts += line_verdicts
        if not line_verdicts:
            lone_flags.allow_flags_of(line)
    for line in without_program:
        verdicts += lone_flags.check(line)
    return report(subjects, verdicts)


def _command_lines(subjects: Subjects, pages: Sequence[Page], programs: Programs) -> Iterator[CommandLine]:
    """Yield the command lines in examples, then those in prose that is not about the past."""
    for example in find_examples(subjects, pages):
        yield from commands_in_example(example, programs.pattern)
    for page in pages:
        for line in commands_in_prose(page, programs.pattern):
            block = page.block_at(line.page_offset(line.words[0])) if line.words else None
            if block and not page_kinds.describes_past(subjects.project, page, block):
                yield line
