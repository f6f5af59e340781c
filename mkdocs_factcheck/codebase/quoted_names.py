"""Strings that are spelled like environment variables.

Such a string is no declaration. But it may be read through code that cannot be followed, or be set for
a child process, so a variable of that name is not certainly absent.
"""

import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import DeclarationKind, UnknownNames
from mkdocs_factcheck.codebase.reader import CodeReader
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree

_PLACEHOLDER = r"%[sdv]|\$?\{\w*\}"
# A whole string, or the name in "NAME=value". One that ends with an underscore is a prefix,
# unless a name is added to it right there, as in a wrapper whose callers are read.
_QUOTED_NAME = re.compile(rf"""["'`]([A-Z][A-Z\d]*_(?:[A-Z\d_]|{_PLACEHOLDER})*)(?!(?<=_)" ?\+)["'`=]""")
_SAYS_PREFIX = re.compile(r"(?i)prefix|env")


def quoted_names_reader(name: str, paths: str) -> CodeReader:
    kinds = frozenset({DeclarationKind.ENV})
    return CodeReader(name=name, kinds=kinds, paths=re.compile(paths), cue=_QUOTED_NAME, read=_read)


def _read(file: SourceFile, _tree: SourceTree) -> Iterator[UnknownNames]:
    for number, line in enumerate(file.lines, start=1):
        if "_" not in line or line.lstrip().startswith(("//", "*", "/*")):
            continue
        for name in _QUOTED_NAME.findall(line):
            is_bare_prefix = name.index("_") == len(name) - 1
            if is_bare_prefix and not (_SAYS_PREFIX.search(line) or "env::vars" in file.text):
                continue
            pattern = re.sub(rf"(?:{_PLACEHOLDER})+|(?<=_)$", ".*", name)
            reason = "the code has this name in a string"
            yield UnknownNames(DeclarationKind.ENV, reason, file.location(number), pattern)
