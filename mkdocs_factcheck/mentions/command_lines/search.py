"""Find command lines in code blocks and in code spans."""

import re
from collections.abc import Iterator, Sequence

from mkdocs_factcheck.mentions.command_lines import shell
from mkdocs_factcheck.mentions.command_lines.containers import container_commands
from mkdocs_factcheck.mentions.command_lines.model import CommandLine, ShellWord
from mkdocs_factcheck.mentions.command_lines.pasted_help import LIST_OF_FLAGS, entries_in_help
from mkdocs_factcheck.mentions.examples import Example
from mkdocs_factcheck.pages import Page

_SHELL_LANGUAGE = re.compile(
    r"|(?:ba|z|fi)?sh|shell(?:-?session)?|(?:ba)?sh-session|console|terminal|te?xt|plain(?:text)?|none"
    r"|powershell|pwsh(?:-session)?|ps1(?:con)?|bat|cmd|doscon|docker(?:file)?"
)
_YAML_LANGUAGES = ("yaml", "yml")
# What comes before a command in a line of YAML, such as a step of a CI job.
_YAML_PREFIX = re.compile(r"""\s*(?:- +)?(?P<key>(?:run|script|command|cmd|entrypoint|entry): +)?""")
_USAGE_ERROR = re.compile(
    r"\b(?:no such|unknown|unrecognized|unexpected|invalid) "
    r"(?:option|flag|argument|(?:sub)?command|value|choice)",
    re.IGNORECASE,
)
_LINES_OF_ERROR = 5
_BARE_FLAG = re.compile(r"(?<![^\s(\"'])--[a-z][a-z\d]+(?:[-_][a-z\d]+)*(?![\w*-])")


def commands_in_example(example: Example, programs: re.Pattern[str]) -> Iterator[CommandLine]:
    """Yield the commands of the lines in which the pattern finds a program, and those of containers."""
    code = example.code
    commands: list[tuple[ShellWord, ...]] = []
    if code.language in _YAML_LANGUAGES:
        if "--" in code.text:
            commands += container_commands(code.text)
        commands += _commands_in_yaml_lines(code.text, programs)
    elif _SHELL_LANGUAGE.fullmatch(code.language) and (
        programs.search(code.text) or LIST_OF_FLAGS.match(code.text)
    ):
        commands += _commands_in_session(code.text, programs)
        yield from entries_in_help(example, programs)
    yield from (CommandLine(example.page, code, words) for words in commands if words)


def commands_in_prose(page: Page, programs: re.Pattern[str]) -> Iterator[CommandLine]:
    """Yield the commands in code spans that name a program or start with a flag, and flags in plain text."""
    for span in page.layout.code_spans:
        text = page.text_of(span)
        if text.startswith("-"):
            yield from _flags_in_span(page, text, span.prose_start)
        elif " " in text and programs.search(text):
            width = shell.prompt_width(text)
            for words in shell.split_commands(text[width:], span.prose_start + width):
                yield CommandLine(page, None, words)
    for flag in _BARE_FLAG.finditer(page.masked_prose):
        yield CommandLine(page, None, (ShellWord(flag[0], flag.start()),))


def _flags_in_span(page: Page, text: str, offset: int) -> Iterator[CommandLine]:
    spaced = re.sub(r"[/|,](?= ?-)", " ", text)  # As in `-L/--lockfile`.
    for words in shell.split_commands(spaced, offset)[:1]:
        if words and words[0].flag:
            yield CommandLine(page, None, words)


def _commands_in_yaml_lines(text: str, programs: re.Pattern[str]) -> Iterator[tuple[ShellWord, ...]]:
    for offset, line in shell.logical_lines(text):
        prefix = _YAML_PREFIX.match(line) if programs.search(line) else None
        if prefix and (prefix["key"] or " -" in line[prefix.end() :]):
            yield from shell.split_commands(line[prefix.end() :], offset + prefix.end())


def _is_followed_by_usage_error(lines: Sequence[tuple[int, str]], index: int) -> bool:
    for _, line in lines[index + 1 : index + 1 + _LINES_OF_ERROR]:
        if shell.prompt_width(line):
            break
        if _USAGE_ERROR.search(line):
            return True
    return False


def _commands_in_session(text: str, programs: re.Pattern[str]) -> Iterator[tuple[ShellWord, ...]]:
    """Yield the commands of a script, or those after the prompts of a terminal session.

    A command that is shown with its usage error is wrong on purpose.
    """
    lines = list(shell.logical_lines(text))
    has_prompts = any(shell.prompt_width(line) for _, line in lines)
    for index, (offset, line) in enumerate(lines):
        width = shell.prompt_width(line)
        if width and _is_followed_by_usage_error(lines, index):
            continue
        if (width or not has_prompts) and programs.search(line):
            yield from shell.split_commands(line[width:], offset + width)
