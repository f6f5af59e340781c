"""Variables that a Dockerfile sets with `ENV`. Their values are the image's defaults."""

import re
import shlex
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Default
from mkdocs_factcheck.codebase.reader import CodeReader
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree

_ENV = re.compile(r"[ \t]*ENV[ \t]+", re.IGNORECASE)


def read(file: SourceFile, tree: SourceTree) -> Iterator[Declaration]:
    """Yield each variable of each `ENV` instruction. A value that contains `$` is not used as a default."""
    is_continued = False
    for number, line in enumerate(file.lines, 1):
        if line.lstrip().startswith("#"):
            continue
        instruction = _ENV.match(line)
        if not instruction and not is_continued:
            continue
        arguments = line[instruction.end() :] if instruction else line
        is_continued = arguments.rstrip().endswith("\\")
        for name, value in _pairs(arguments.rstrip().removesuffix("\\"), is_first_line=bool(instruction)):
            location = file.location(number)
            default = None if "$" in value else Default(value, location)
            yield Declaration(DeclarationKind.ENV, (name,), location, default=default)


def _pairs(arguments: str, *, is_first_line: bool) -> list[tuple[str, str]]:
    """Return the names and values of `A=1 B="2"`, or of the older form `A 1`."""
    try:
        words = shlex.split(arguments)
    except ValueError:  # A quoted value continues on the next line.
        return [(name, "$") for name in re.findall(r"(\w+)=", arguments)]
    if is_first_line and words and "=" not in words[0]:
        return [(words[0], " ".join(words[1:]))]
    assignments = [word.partition("=") for word in words]
    return [(name, value) for name, sign, value in assignments if sign]


READER = CodeReader(
    name="shell.dockerfiles",
    kinds=frozenset({DeclarationKind.ENV}),
    paths=re.compile(r"(?:^|[/.])(?:Docker|Container)file(?:\.[\w-]+)?$"),
    cue=re.compile(r"ENV", re.IGNORECASE),
    read=read,
)
