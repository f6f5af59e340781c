"""Strings that are spelled like environment variables.

Such a string is not a declaration. But the variable may be read by code that cannot be followed, or be set
for a child process, so it must not be reported as absent.
"""

import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import DeclarationKind, UnknownNames
from mkdocs_factcheck.codebase.reader import CodeReader
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree

_PLACEHOLDER = r"%[sdv]|\$?\{\w*\}"
# Matches "LOG_LEVEL", "LOG_LEVEL=debug", "ACME_%s_URL" and the prefix "ACME_". It skips `"ACME_" + name`:
# that is a wrapper, and the full names are read from its callers.
_QUOTED_NAME = re.compile(rf"""["'`]([A-Z][A-Z\d]*_(?:[A-Z\d_]|{_PLACEHOLDER})*)(?!(?<=_)" ?\+)["'`=]""")
_MENTIONS_PREFIX = re.compile(r"(?i)prefix|env")


def quoted_names_reader(name: str, paths: str) -> CodeReader:
    """Return a reader that yields `UnknownNames` for such strings, in the files that match `paths`."""
    kinds = frozenset({DeclarationKind.ENV})
    return CodeReader(name=name, kinds=kinds, paths=re.compile(paths), cue=_QUOTED_NAME, read=_read)


def _read(file: SourceFile, _tree: SourceTree) -> Iterator[UnknownNames]:
    for number, line in enumerate(file.lines, start=1):
        if "_" not in line or line.lstrip().startswith(("//", "*", "/*")):
            continue
        for name in _QUOTED_NAME.findall(line):
            is_bare_prefix = name.index("_") == len(name) - 1
            if is_bare_prefix and not (_MENTIONS_PREFIX.search(line) or "env::vars" in file.text):
                continue
            pattern = re.sub(rf"(?:{_PLACEHOLDER})+|(?<=_)$", ".*", name)
            reason = "the code has this name in a string"
            yield UnknownNames(DeclarationKind.ENV, reason, file.location(number), pattern)
