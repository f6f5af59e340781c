"""What a package's manifest says: its name, and the runtime that it requires. Nothing in it is run."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import parse_json, read_text
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.wording import describe_error

Parts = tuple[int, ...]

_CLAUSE = re.compile(r"(===?|!=|~=|[<>]=?|[=^~])?\s*v?(\d{1,9}(?:\.\d{1,9})*)(\.[*xX])?")


@dataclass(frozen=True, slots=True)
class Requirement:
    """A range of versions. With `is_above`, as in `>3.8`, authors differ on whether `floor` is in it."""

    floor: Parts
    is_above: bool = False
    ceiling: Parts | None = None
    excluded: tuple[Parts, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Requirement | None:
        """Read the notations of pip, Poetry, npm, Go and Cargo. None if there is no lowest version."""
        choices = [cls._choice(choice) for choice in text.split("|") if choice.strip()]
        ranges = [choice for choice in choices if choice]
        if not ranges or len(ranges) < len(choices):
            return None
        lowest = min(ranges, key=lambda each: each.floor)
        return lowest if len(ranges) == 1 else cls(lowest.floor, lowest.is_above)

    @classmethod
    def _choice(cls, text: str) -> Requirement | None:
        clauses = [
            (sign, version_parts(version), bool(wildcard))
            for sign, version, wildcard in _CLAUSE.findall(text.replace(" - ", " <="))
        ]
        floors = [(parts, sign == ">") for sign, parts, _ in clauses if sign not in ("<", "<=", "!=")]
        ceiling = min((parts for sign, parts, _ in clauses if sign == "<"), default=None)
        excluded = tuple(parts for sign, parts, wildcard in clauses if sign == "!=" and wildcard)
        return cls(*max(floors), ceiling, excluded) if floors else None

    def starts_after(self, version: Parts) -> bool:
        """Versions are compared as far as both go, so `3.8` is as good as `3.8.1`."""
        return version[: len(self.floor)] < self.floor[: len(version)]

    def starts_before(self, version: Parts) -> bool:
        floor = (*self.floor[:-1], self.floor[-1] + self.is_above)
        return floor[: len(version)] < version[: len(floor)]

    def lowest(self, places: int) -> str:
        """The floor, less the zeros beyond so many places."""
        parts = self.floor if any(self.floor[places:]) else self.floor[:places]
        return ".".join(map(str, parts))

    def admits(self, version: Parts) -> bool:
        is_excluded = any(version[: len(series)] == series for series in self.excluded)
        is_too_new = self.ceiling is not None and (*version, 0, 0) >= self.ceiling
        return not (self.starts_after(version) or is_excluded or is_too_new)


def version_parts(version: str) -> Parts:
    return tuple(map(int, version.split(".")))


@dataclass(frozen=True, slots=True)
class PackageMetadata:
    """`requires` is as written, and empty if the manifest does not say. `error` says why it is unreadable."""

    file: Path
    runtime: str
    name: str = ""
    key: str = ""
    requires: str = ""
    error: str = ""


_Fields = tuple[str, str, str]


def _first(data: Any, *keys: str) -> tuple[str, str]:
    """The first of these dotted keys that holds text, and the text."""
    for key in keys:
        value = data
        for step in key.split("."):
            value = value.get(step) if isinstance(value, dict) else None
        if isinstance(value, str):
            return key, value
    return "", ""


def _toml(text: str) -> dict[str, Any]:
    from mkdocs_factcheck.files import parse_toml

    return parse_toml(text)


def _pyproject(text: str) -> _Fields:
    data = _toml(text)
    name = _first(data, "project.name", "tool.poetry.name")[1]
    return name, *_first(data, "project.requires-python", "tool.poetry.dependencies.python")


def _setup_py(text: str) -> _Fields:
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text.replace("\xa0", " "))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise SourceError("it is not valid Python") from None
    assigned = [(node.targets[0], node.value) for node in nodes if isinstance(node, ast.Assign)]
    constants = {target.id: value for target, value in assigned if isinstance(target, ast.Name)}
    given = {}
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        if getattr(call.func, "id", getattr(call.func, "attr", "")) in ("setup", "dict"):
            for keyword in call.keywords:
                value = (
                    constants.get(keyword.value.id) if isinstance(keyword.value, ast.Name) else keyword.value
                )
                if isinstance(value, ast.Constant):
                    given[keyword.arg] = value.value
    return _first(given, "name")[1], *_first(given, "python_requires")


def _setup_cfg(text: str) -> _Fields:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes="#")
    try:
        parser.read_file(text.splitlines())
    except configparser.Error:
        raise SourceError("it is not a valid INI file") from None
    data = {section: dict(parser[section]) for section in parser.sections()}
    return _first(data, "metadata.name")[1], *_first(
        data, "options.python_requires", "options.python-requires"
    )


def _package_json(text: str) -> _Fields:
    data = parse_json(text)
    return _first(data, "name")[1].rpartition("/")[2], *_first(data, "engines.node")


def _go_mod(text: str) -> _Fields:
    data = dict(re.findall(r'(?m)^[^\S\n]*+(module|go)[^\S\n]++"?([^\s"]+)', text))
    return re.sub(r"/v\d+$", "", data.get("module", "")).rpartition("/")[2], *_first(data, "go")


def _cargo(text: str) -> _Fields:
    data = _toml(text)
    return _first(data, "package.name")[1], *_first(
        data, "package.rust-version", "workspace.package.rust-version"
    )


# Where two files speak of one runtime, the earlier one wins, as it does for the build tools.
_READERS: dict[str, tuple[str, Callable[[str], _Fields]]] = {
    "pyproject.toml": ("Python", _pyproject),
    "setup.py": ("Python", _setup_py),
    "setup.cfg": ("Python", _setup_cfg),
    "package.json": ("Node.js", _package_json),
    "go.mod": ("Go", _go_mod),
    "Cargo.toml": ("Rust", _cargo),
}


def read_package_metadata(folder: Path) -> list[PackageMetadata]:
    manifests = []
    for name, (runtime, read) in _READERS.items():
        if not (file := folder / name).is_file():
            continue
        try:
            manifests.append(PackageMetadata(file, runtime, *read(re.sub(r"\r\n?", "\n", read_text(file)))))
        except SourceError as error:
            manifests.append(PackageMetadata(file, runtime, error=describe_error(relative(file), error)))
    return manifests
