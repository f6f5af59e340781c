"""Mistakes in Python examples."""

import ast
import re
import textwrap
import warnings

from mkdocs_factcheck.mentions.example_syntax import mistakes
from mkdocs_factcheck.mentions.example_syntax.mistakes import ExampleMistake

_PROMPT = re.compile(r"[ \t]*+(?:>>>|\.\.\.)(?: |$)")
# Syntax that the running interpreter may be too old for.
_TYPE_STATEMENT = re.compile(r"(?m)^([ \t]*+)type (\w+)(?:\[.*?\])? =")
_TYPE_PARAMETERS = re.compile(r"\b((?:def|class) \w+)\[.*?\](?=[(:])")
_NEWER_SYNTAX = re.compile(
    r"""(?i)\b(?:r?[ft]|[ft]r)['"]|^\s*(?:except\b|lazy |type |(?:def|class) \w+\[)|[\[{(]\*"""
)

_STATEMENT = re.compile(
    r"\s*+(?:(?:import|from|def|class|return|raise|for|if|elif|while|with|async|await|assert) "
    r"|[\w.]+(?:\[[^\]]*\])?(?: = |\())"
)
# How reference pages write signatures: `get(url: str) -> Response` and `range([start,] stop)`.
_SIGNATURE = re.compile(r"->|\[,|,\s*\]|[(,] ?\*{0,2}\w+: \w|[(,] ?[*/][,)]|\w \| \w")
_WRONG_ANYWHERE = re.compile(
    r"unterminated string|Missing parentheses in call|Maybe you meant"
    r"|perhaps you meant|invalid character '[“”‘’]"
)
_WRONG_IF_COMPLETE = re.compile(
    r"forgot a comma|does not match opening|follows keyword argument|expected after dict"
)


def as_script(text: str) -> str:
    """Return an example without its margin, prompts and output. Every line keeps its number."""
    lines = text.expandtabs(4).split("\n")
    if any(line.lstrip().startswith(">>>") for line in lines):
        lines = [_PROMPT.sub("", line, count=1) if _PROMPT.match(line) else "" for line in lines]
    script = textwrap.dedent("\n".join(lines))
    return _TYPE_PARAMETERS.sub(r"\1", _TYPE_STATEMENT.sub(r"\1\2 =", script))


def parse(script: str) -> ast.Module | SyntaxError | None:
    """Return the syntax tree, or the error; None if the script is too deeply nested to parse."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(script)
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError):
            return None


def find_mistake(text: str) -> ExampleMistake | None:
    """Return the syntax error of a Python example, if it is a typical mistake."""
    script = as_script(text)
    error = parse(script)
    if not isinstance(error, SyntaxError) or not error.lineno or _is_list_of_members(script):
        return None
    lines = script.split("\n")
    index = min(error.lineno, len(lines)) - 1
    faulty = "\n".join(lines[index : max(error.end_lineno or 0, index + 1)])
    if mistakes.has_placeholder(faulty) or _NEWER_SYNTAX.search(faulty) or not _is_in_statement(lines, index):
        return None
    # In a session, lines that continue a statement often lack their prompt.
    is_complete = not (mistakes.has_elision(script) or mistakes.starts_midway(script) or ">>>" in text)
    is_wrong_here = is_complete and _is_mistake_in_complete_code(error.msg, lines, index)
    if is_wrong_here or _WRONG_ANYWHERE.search(error.msg):
        problem = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
        return ExampleMistake(index, problem)
    return None


def _is_list_of_members(script: str) -> bool:
    """Whether the example is the inside of a dict or of a call."""
    return any(isinstance(parse(frame.format(script)), ast.Module) for frame in ("{{\n{}\n}}", "f(\n{}\n)"))


def _is_in_statement(lines: list[str], index: int) -> bool:
    """Whether the line is part of something that starts as Python does, and so is not output."""
    outermost = [line for line in lines[: index + 1] if line[:1].strip() and line[0] not in "#)]}"]
    return bool(outermost and _STATEMENT.match(outermost[-1]))


def _is_mistake_in_complete_code(message: str, lines: list[str], index: int) -> bool:
    line = lines[index].partition(" #")[0]
    next_line = "".join(lines[index + 1 : index + 2])
    if _WRONG_IF_COMPLETE.search(message):
        return not re.search(r"\w \w+ \w", mistakes.without_strings(line))  # Else it is pseudocode.
    if "never closed" in message:
        return not mistakes.ends_midway("\n".join(lines[index:]))
    if message.startswith("unmatched"):
        return line.strip()[0] not in ")]}"
    if message == "expected ':'":  # Without a body, it only shows a signature.
        return bool(next_line.strip()) and mistakes.indentation(next_line) > mistakes.indentation(line)
    if message.startswith("expected an indented block"):
        return (
            lines[index - 1].rstrip().endswith(":")
            and bool(line.strip())
            and not line.endswith(":")
            and not line.lstrip().startswith("#")
        )
    if message.startswith(("unexpected indent", "unindent does not match")):
        return bool(_STATEMENT.match(line))
    is_first_branch = line.startswith("elif ")
    return (
        message == "invalid syntax"
        and bool(_STATEMENT.match(line))
        and not (_SIGNATURE.search(line) or is_first_branch)
    )
