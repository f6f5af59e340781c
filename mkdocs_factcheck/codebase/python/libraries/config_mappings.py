"""Settings that the code reads by key from a mapping that holds its configuration.

timeout = self.config.get("request-timeout", 30)

The code does not show where in the configuration the mapping is, nor whether other keys are read from it.
"""

import ast
import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.python.functions import last_name
from mkdocs_factcheck.codebase.python.source import PythonFile, python_reader, receiver

_MAPPING_NAME = re.compile(r"(?:\w*_)?(?:config|configuration|conf|settings)")
_KEY = re.compile(r"[A-Za-z][\w.-]*")


def read(file: PythonFile) -> Iterator[IndexEntry]:
    """Yield a setting for each constant key that a file passes to `config.get` or the like."""
    scopes = set()
    for call in file.calls("get"):
        mapping = last_name(receiver(call).node)
        named = call.call_arguments().bound_to(["key", "default"]).named
        key = file.string(named.get("key")) if _MAPPING_NAME.fullmatch(mapping) else None
        if key is None or not _KEY.fullmatch(key):
            continue
        scope = f"{file.path}:{mapping}"
        location = file.location(call)
        default = file.default(named.get("default"))
        has_fallback = isinstance(file.module.parents[call.node], ast.BoolOp)
        if has_fallback or (default and default.text in ("null", "", "{}")):
            default = None  # Such a value only signals that the key is missing.
        yield Declaration(DeclarationKind.SETTING, (key,), location, scope, default=default)
        if scope not in scopes:
            scopes.add(scope)
            yield UnknownNames(DeclarationKind.SETTING, "keys are read one by one", location, parent=scope)


READER = python_reader(
    "config_mappings", [DeclarationKind.SETTING], r"(?:config|configuration|conf|settings)\.get\(", read
)
