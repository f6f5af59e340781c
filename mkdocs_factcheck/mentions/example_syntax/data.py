"""Mistakes in JSON, YAML and TOML examples."""

import json
import re
import textwrap

import tomli
import yaml

from mkdocs_factcheck import safe_yaml
from mkdocs_factcheck.mentions.example_syntax import mistakes
from mkdocs_factcheck.mentions.example_syntax.mistakes import ExampleMistake

_JSON_COMMENT = re.compile(r'"(?>(?:\\.|[^"\\\n])*)"|(?P<comment>(?://|#)[^\n]*|/\*(?s:.*?)(?:\*/|\Z))')
_JSON_MEMBER = re.compile(r'\s*+"[^"\n]*"\s*:')
_YAML_LINE = re.compile(r"""\s*+(?:-(?: |$)|---|["']?[\w./@-]+["']?:)""")
_TOML_LINE = re.compile(r"""\s*+(?:\[.*\]|[\w."'-]+ = )""")


def as_json_document(text: str) -> str:
    """Return the text with spaces in place of comments, and with braces around members that have none.

    One character is always prepended, so every offset grows by one.
    """
    text = _JSON_COMMENT.sub(
        lambda found: re.sub(r".", " ", found[0]) if found["comment"] else found[0], text
    )
    if _JSON_MEMBER.match(text):
        return "{" + text.rstrip().removesuffix(",") + "}"
    return " " + text


def find_json_mistake(text: str) -> ExampleMistake | None:
    """Return the first syntax error of a JSON example, if it is a typical mistake."""
    document = as_json_document(text)
    if not re.search(r'"\s*:', document) or not document.lstrip().startswith(("{", "[")):
        return None
    try:
        # What follows the first value may be another, as in JSON Lines.
        json.JSONDecoder().raw_decode(document, mistakes.indentation(document))
    except json.JSONDecodeError as error:
        before, after = document[: error.pos].rstrip(), document[error.pos :].lstrip()
        last_line = before.count("\n")
        lines = text.split("\n")
        if mistakes.has_placeholder("\n".join(lines[last_line : error.lineno + 1])):
            return None
        has_comments = document[1:].strip() != text.strip()
        problem = _describe_json_error(
            error.msg, before, after, text, may_be_jsonc=has_comments or "${" in text
        )
        if not problem:
            return None
        is_about_next = problem.endswith(("quotes", "lower case"))
        return ExampleMistake(error.lineno - 1 if is_about_next else last_line, problem)
    except (ValueError, RecursionError):
        pass
    return None


def _describe_json_error(message: str, before: str, after: str, text: str, *, may_be_jsonc: bool) -> str:
    """Return what is wrong at the place between `before` and `after`; empty if it may be intended."""
    if message.startswith(("Invalid control", "Unterminated")):  # With two quotes, it is only wrapped.
        return "a string is not closed" if len(re.findall(r'(?<!\\)"', text)) % 2 else ""
    if re.match(r",\s*[\]}]", after) or (before.endswith(",") and after.startswith(("]", "}"))):
        return "" if may_be_jsonc else "JSON allows no comma after the last member"
    if "',' delimiter" in message and after.startswith(('"', "{", "[")):
        return "a comma is missing"
    if "',' delimiter" in message and after[:1] in ("", "]", "}"):
        is_fragment = _JSON_MEMBER.match(text) or mistakes.has_elision(text) or mistakes.ends_midway(text)
        return "" if is_fragment else "the brackets do not match"
    if "':' delimiter" in message and re.match(r'["=\[{\d]', after):
        return "a colon is missing"
    if "property name" in message and re.match(r"'?\w+'?:", after) and not may_be_jsonc:
        return "a key needs double quotes"
    if re.match(r"(?:True|False)\b", after):
        return "JSON writes true and false in lower case"
    return ""


def find_yaml_mistake(text: str) -> ExampleMistake | None:
    """Return the first syntax error of a YAML example, if it is a typical mistake."""
    original = textwrap.dedent(text.expandtabs(4))  # As Markdown does before the page shows it.
    document = mistakes.without_elided_lines(original)
    content = mistakes.content_lines(document)
    is_template = any(line.lstrip(" -").startswith(("{{", "<", "${")) for line in content)
    if not content or not _YAML_LINE.match(content[0]) or is_template or mistakes.starts_midway(document):
        return None
    try:
        for _ in yaml.parse(document, safe_yaml.Loader):
            pass
    except yaml.MarkedYAMLError as error:
        return _yaml_mistake(error, original)
    except (yaml.YAMLError, ValueError):
        pass
    return None


def _yaml_mistake(error: yaml.MarkedYAMLError, text: str) -> ExampleMistake | None:
    if not error.problem or not error.problem_mark:
        return None
    lines = text.split("\n")
    context, mark = error.context or "", error.problem_mark
    # For an unclosed quote or bracket, or a key with no colon, the parser fails far below the mistake.
    if error.context_mark and re.search("quoted scalar|simple key|flow", context):
        mark = error.context_mark
    index = min(mark.line, len(lines) - 1)
    line = lines[index]
    above = "".join(mistakes.content_lines("\n".join(lines[:index]))[-1:])
    if not _YAML_LINE.match(line) or mistakes.has_placeholder(line) or mistakes.has_placeholder(above):
        return None
    if above and not _YAML_LINE.match(above) and mistakes.indentation(above) == 0:  # Output or prose.
        return None
    is_at_key = mark.column <= mistakes.indentation(line)
    # The example may join pieces from several places in a file.
    if is_at_key and (mark.column == 0 or mistakes.has_elision(text)):
        return None
    if "flow" in context and (
        mistakes.has_placeholder(text) or mistakes.ends_midway("\n".join(lines[index:]))
    ):
        return None
    if is_at_key and "block" in context:
        return ExampleMistake(index, "the line is not aligned with the keys above it")
    return ExampleMistake(index, f"{context}, {error.problem}".removeprefix(", "))


def find_toml_mistake(text: str) -> ExampleMistake | None:
    """Return the first syntax error of a TOML example, if it is a typical mistake."""
    document = mistakes.without_elided_lines(text)
    content = mistakes.content_lines(document)
    if not content or not _TOML_LINE.match(content[0]):
        return None
    try:
        tomli.loads(document)
    except tomli.TOMLDecodeError as error:
        lines = text.split("\n")
        index = min(error.lineno, len(lines)) - 1
        if not mistakes.has_placeholder(lines[index]) and _is_toml_mistake(error, lines[index], text):
            return ExampleMistake(index, _describe_toml_error(error))
    except (ValueError, RecursionError):
        pass
    return None


def _is_toml_mistake(error: tomli.TOMLDecodeError, line: str, text: str) -> bool:
    message, rest = error.msg, error.doc[error.pos :].lstrip()
    if message.startswith(
        ("Illegal character", "Found invalid character", "Unescaped", "Unterminated", "Expected ']")
    ):
        return True
    if message.startswith("Unclosed"):
        lacks_comma = rest.startswith(('"', "'", "{", "["))
        is_fragment = mistakes.has_placeholder(text) or mistakes.ends_midway(text) or rest.startswith("|")
        return lacks_comma or not is_fragment
    if message.startswith("Expected newline"):
        return rest.startswith((",", "]", "}"))
    if message.startswith("Expected '='"):
        return rest.startswith(":")
    # An INI file has no quoted values at all.
    has_quoted_values = re.search(r"""= ["'\[]""", text)
    return message.startswith("Invalid value") and bool(has_quoted_values and _TOML_LINE.match(line))


def _describe_toml_error(error: tomli.TOMLDecodeError) -> str:
    if error.msg.startswith("Unclosed"):
        return "a comma or a closing bracket is missing"
    if error.doc.startswith("\n", error.pos) and "character" in error.msg:
        return "a string is not closed"
    return error.msg[0].lower() + error.msg[1:]
