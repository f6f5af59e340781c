"""Choose the check for each code block of a page, and skip those that are not meant to be valid."""

import ast
import re
from collections.abc import Iterator, Sequence

from mkdocs_factcheck import limits
from mkdocs_factcheck.mentions.example_syntax import data, python, python_names, shell
from mkdocs_factcheck.mentions.example_syntax.mistakes import ExampleMistake
from mkdocs_factcheck.mentions.examples import Example
from mkdocs_factcheck.mentions.off_topic import text_around
from mkdocs_factcheck.pages import CodeBlock

_LANGUAGES = {
    **dict.fromkeys(["python", "python3", "py", "py3", "pycon"], "Python"),
    **dict.fromkeys(["bash", "sh", "shell", "zsh", "console", "shell-session"], "shell"),
    **dict.fromkeys(["yaml", "yml"], "YAML"),
    "json": "JSON",
    "toml": "TOML",
}
_CHECKS = {
    "Python": python.find_mistake,
    "shell": shell.find_shell_mistake,
    "YAML": data.find_yaml_mistake,
    "JSON": data.find_json_mistake,
    "TOML": data.find_toml_mistake,
}

_STARTS_AS_PYTHON = re.compile(
    r"\s*+(?:>>> |from [\w.]+ import |(?:async )?def \w+\(|class \w+(?:\(.*\))?:\n)"
)
_DIRECTIVE = re.compile(r"--8<--|\{!|\{%|\{\*")
_MEANT_TO_BE_WRONG = re.compile(
    r"""
      \b(?: invalid | incorrect(?:ly)? | wrong | bad | broken | malformed | illegal | mistakes? | typos?
          | pseudo\w* | incomplete | truncated | partial )\b
    | \b(?:not|n't)[ ](?:be[ ])?(?:valid|work|parse|allowed|do[ ]this)\b | n't[ ](?:work|parse|do)\b
    | \b(?:syntax|pars\w+|name|indentation)[ ]?error | \b(?:will|would)[ ]fail | \bfails\b
    | \b(?:cause|produce|give|result)s?[ ](?:in[ ])?an[ ]error | [❌✗✘]
    """,
    re.IGNORECASE | re.VERBOSE,
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//) .*", re.MULTILINE)


def language_of(code: CodeBlock) -> str:
    """Return the name of the block's language, or "" if that language is not checked."""
    if not code.language and _STARTS_AS_PYTHON.match(code.text):
        return "Python"
    return _LANGUAGES.get(code.language, "")


def find_mistakes(examples: Sequence[Example]) -> Iterator[tuple[CodeBlock, ExampleMistake]]:
    """Yield the mistakes in the examples of one page."""
    trees: dict[Example, ast.Module] = {}
    found: list[tuple[Example, ExampleMistake]] = []
    for example in examples:
        text, language = example.code.text, language_of(example.code)
        if len(text) > limits.EXAMPLE_SYNTAX_CHARACTERS:
            continue
        may_be_python = language == "Python" or (not example.code.language and " = " in text)
        tree = python.parse(python.as_script(text)) if may_be_python else None
        if isinstance(tree, ast.Module):
            trees[example] = tree
        elif language and _is_shown_as_written(example):
            mistake = _CHECKS[language](text)
            if mistake:
                found.append((example, mistake))
    # An example often uses names from those above it.
    defined = {name for tree in trees.values() for name in python_names.defined_names(tree)}
    for example, tree in trees.items():
        found += [(example, mistake) for mistake in python_names.find_mistakes(tree, defined)]
    for example, mistake in found:
        if not _is_meant_to_be_wrong(example):
            yield example.code, mistake


def _is_shown_as_written(example: Example) -> bool:
    """Whether no directive adds to the text, and no tab in a margin makes its indentation uncertain."""
    code = example.code
    is_indented_by_tab = (
        not code.opening and "\t" in example.page.source[code.block.start - 1 : code.block.end]
    )
    return not is_indented_by_tab and not _DIRECTIVE.search(code.text)


def _is_meant_to_be_wrong(example: Example) -> bool:
    code = example.code
    introduction = text_around(example.page, code.block.start)
    return any(map(_MEANT_TO_BE_WRONG.search, [introduction, code.opening, *_COMMENT.findall(code.text)]))
