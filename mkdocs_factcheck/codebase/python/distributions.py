"""The distributions that a repository builds: their names, scripts and extras."""

import configparser
import re
from dataclasses import dataclass, field
from typing import Any

import tomli

from mkdocs_factcheck.codebase.model import CodeLocation
from mkdocs_factcheck.codebase.python.source import PythonFile
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree
from mkdocs_factcheck.errors import SourceError

MANIFEST_NAMES = ("pyproject.toml", "setup.cfg", "setup.py")


@dataclass(frozen=True)
class Distribution:
    """The package that one manifest describes.

    `scripts` maps a command to `module:function`. `extras` is None if they cannot be listed.
    """

    manifest: SourceFile
    name: str = ""
    scripts: dict[str, str] = field(default_factory=dict)
    extras: list[str] | None = None

    def location_of(self, key: str) -> CodeLocation:
        """Return the line on which the manifest has a key, or else its first line."""
        found = re.search(rf"""(?<![\w.-]){re.escape(key)}["']?\s*[=:]""", self.manifest.text)
        offset = found.start() if found else 0
        return self.manifest.location(self.manifest.text.count("\n", 0, offset) + 1)


def find_distributions(tree: SourceTree) -> list[Distribution]:
    """Return the distribution of each readable manifest in the repository."""
    distributions = []
    for name in MANIFEST_NAMES:
        for path in tree.paths_named(name):
            try:
                distributions.append(read_distribution(tree.read(path), tree))
            except SourceError:
                continue
    return distributions


def read_distribution(manifest: SourceFile, tree: SourceTree) -> Distribution:
    """Return the distribution that a manifest describes. Raises SourceError if it does not parse."""
    try:
        if manifest.path.endswith(".toml"):
            return _from_pyproject(manifest)
        if manifest.path.endswith(".cfg"):
            return _from_setup_cfg(manifest)
    except (tomli.TOMLDecodeError, configparser.Error) as error:
        raise SourceError(f"{manifest.path} does not parse: {error}") from None
    return _from_setup_py(manifest, tree)


def _from_pyproject(manifest: SourceFile) -> Distribution:
    document = tomli.loads(manifest.text)
    project = _table(document, "project")
    poetry = _table(document, "tool", "poetry")
    scripts = _table(poetry, "scripts") | _table(project, "scripts") | _table(project, "gui-scripts")
    extras = [*_table(project, "optional-dependencies"), *_table(poetry, "extras")]
    are_computed = "optional-dependencies" in str(project.get("dynamic"))
    return Distribution(
        manifest,
        name=str(project.get("name") or poetry.get("name") or ""),
        scripts={name: str(target) for name, target in scripts.items()},
        extras=None if are_computed else extras,
    )


def _table(document: dict[str, Any], *keys: str) -> dict[str, Any]:
    for key in keys:
        value = document.get(key)
        document = value if isinstance(value, dict) else {}
    return document


def _from_setup_cfg(manifest: SourceFile) -> Distribution:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(manifest.text)
    entry_points = parser.get("options.entry_points", "console_scripts", fallback="")
    has_extras = parser.has_section("options.extras_require")
    return Distribution(
        manifest,
        name=parser.get("metadata", "name", fallback=""),
        scripts=_parse_entry_points(entry_points.splitlines()),
        extras=parser.options("options.extras_require") if has_extras else None,
    )


def _from_setup_py(manifest: SourceFile, tree: SourceTree) -> Distribution:
    file = PythonFile(manifest.path, tree)
    call = next(file.calls("setup"), None)
    if call is None:
        return Distribution(manifest)
    named = call.call_arguments().named
    entry_points = file.value(named.get("entry_points"))
    console_scripts = entry_points.get("console_scripts") if isinstance(entry_points, dict) else None
    extras = file.choices(named.get("extras_require"))
    return Distribution(
        manifest,
        name=file.string(named.get("name")) or "",
        scripts=_parse_entry_points(console_scripts if isinstance(console_scripts, list) else []),
        extras=list(extras) if extras else None,
    )


def _parse_entry_points(lines: list[Any]) -> dict[str, str]:
    scripts = {}
    for line in lines:
        name, _, target = str(line).partition("=")
        if target:
            scripts[name.strip()] = target.strip()
    return scripts
