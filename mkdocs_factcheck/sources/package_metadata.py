"""What a package's manifest says: its name, its version and the runtime that it requires. Nothing is run."""

import ast
import configparser
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import decode, parse_json, parse_toml
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.git.repository import Repository
from mkdocs_factcheck.wording import describe_error

_GO_DIRECTIVE = re.compile(r'^[^\S\n]*+(module|go)[^\S\n]++"?([^\s"]+)', re.MULTILINE)
_GO_MAJOR_VERSION = re.compile(r"/v\d+$")


@dataclass(frozen=True, slots=True)
class PackageMetadata:
    """One manifest. A text is empty where the manifest does not say.

    Attributes:
        runtime: `Python`, `Node.js`, `Go` or `Rust`.
        name: The package's name, without an npm scope or the folders of a Go module.
        key: The key that holds `requires`.
        requires: The versions of the runtime that it needs, as written.
        error: Why the manifest could not be read.
        version: The package's version, if it is written out.
        classifiers: Its trove classifiers.
        full_name: The name that users install, such as `@scope/name`.
        dependencies: The Python packages that it requires, each with its versions: `django>=4.2`.
    """

    file: Path
    runtime: str
    name: str = ""
    key: str = ""
    requires: str = ""
    error: str = ""
    version: str = ""
    classifiers: tuple[str, ...] = ()
    full_name: str = ""
    dependencies: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _ManifestFormat:
    """How to parse a kind of manifest, and the dotted keys that may hold each field, best first."""

    file_name: str
    runtime: str
    parse: Callable[[str], Any]
    name: tuple[str, ...]
    requires: tuple[str, ...]
    version: tuple[str, ...] = ()
    classifiers: tuple[str, ...] = ()
    dependencies: tuple[str, ...] = ()


def _parse_setup_py(text: str) -> dict[str, Any]:
    """Return the literal arguments of `setup()`, or of a `dict()` that may be passed to it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text.replace("\xa0", " "))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise SourceError("it is not valid Python") from None

    variables = {}
    keywords = []
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id=name), *_]):
                variables[name] = node.value
            case ast.Call(func=ast.Name(id="setup" | "dict") | ast.Attribute(attr="setup" | "dict")):
                keywords += node.keywords

    arguments: dict[str, Any] = {}
    for keyword in keywords:
        value: ast.expr | None = keyword.value
        if isinstance(value, ast.Name):
            value = variables.get(value.id)
        if keyword.arg and isinstance(value, ast.Constant):
            arguments[keyword.arg] = value.value
        elif keyword.arg and isinstance(value, ast.List | ast.Tuple):
            arguments[keyword.arg] = [item.value for item in value.elts if isinstance(item, ast.Constant)]
    return arguments


def _parse_setup_cfg(text: str) -> dict[str, Any]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes="#")
    try:
        parser.read_file(text.splitlines())
    except configparser.Error:
        raise SourceError("it is not a valid INI file") from None
    sections: dict[str, Any] = {section: dict(parser[section]) for section in parser.sections()}
    metadata = sections.get("metadata", {})
    metadata["classifiers"] = metadata.get("classifiers", "").strip().splitlines()
    options = sections.get("options", {})
    options["install_requires"] = options.get("install_requires", "").strip().splitlines()
    if metadata.get("version", "").startswith(("attr:", "file:")):
        del metadata["version"]
    return sections


def _parse_go_mod(text: str) -> dict[str, Any]:
    return dict(_GO_DIRECTIVE.findall(text))


# Where two files describe one runtime, the earlier one wins, as it does for the build tools.
_FORMATS = (
    _ManifestFormat(
        "pyproject.toml",
        "Python",
        parse_toml,
        name=("project.name", "tool.poetry.name"),
        requires=("project.requires-python", "tool.poetry.dependencies.python"),
        version=("project.version", "tool.poetry.version"),
        classifiers=("project.classifiers", "tool.poetry.classifiers"),
        dependencies=("project.dependencies",),
    ),
    _ManifestFormat(
        "setup.py",
        "Python",
        _parse_setup_py,
        name=("name",),
        requires=("python_requires",),
        version=("version",),
        classifiers=("classifiers",),
        dependencies=("install_requires",),
    ),
    _ManifestFormat(
        "setup.cfg",
        "Python",
        _parse_setup_cfg,
        name=("metadata.name",),
        requires=("options.python_requires", "options.python-requires"),
        version=("metadata.version",),
        classifiers=("metadata.classifiers",),
        dependencies=("options.install_requires",),
    ),
    _ManifestFormat(
        "package.json",
        "Node.js",
        parse_json,
        name=("name",),
        requires=("engines.node",),
        version=("version",),
    ),
    _ManifestFormat("go.mod", "Go", _parse_go_mod, name=("module",), requires=("go",)),
    _ManifestFormat(
        "Cargo.toml",
        "Rust",
        parse_toml,
        name=("package.name",),
        requires=("package.rust-version", "workspace.package.rust-version"),
        version=("package.version", "workspace.package.version"),
    ),
)


def read_package_metadata(folder: Path, repository: Repository) -> list[PackageMetadata]:
    """Return the manifests in a folder, as the repository has them."""
    manifests = []
    for manifest_format in _FORMATS:
        file = folder / manifest_format.file_name
        if not repository.has_file(file):
            continue
        manifest = PackageMetadata(file, manifest_format.runtime)
        try:
            text = decode(repository.read_file(file)).text
            data = manifest_format.parse(re.sub(r"\r\n?", "\n", text))
        except SourceError as error:
            manifests.append(replace(manifest, error=describe_error(relative(file), error)))
        else:
            manifests.append(_with_fields(manifest, data, manifest_format))
    return manifests


def _with_fields(manifest: PackageMetadata, data: Any, keys: _ManifestFormat) -> PackageMetadata:
    _, full_name = _first_of_type(str, data, keys.name)
    _, version = _first_of_type(str, data, keys.version)
    _, classifiers = _first_of_type(list, data, keys.classifiers)
    _, dependencies = _first_of_type(list, data, keys.dependencies)
    requires_key, requires = _first_of_type(str, data, keys.requires)

    name = full_name
    if manifest.runtime == "Go":
        name = _GO_MAJOR_VERSION.sub("", name)
    return replace(
        manifest,
        name=name.rpartition("/")[2],
        full_name=full_name,
        key=requires_key,
        requires=requires,
        version=version,
        classifiers=tuple(str(classifier) for classifier in classifiers),
        dependencies=tuple(str(dependency) for dependency in dependencies),
    )


def _first_of_type(kind: type, data: Any, dotted_keys: tuple[str, ...]) -> tuple[str, Any]:
    """Return the first key whose value is of this type, and the value. With none, both are empty."""
    for dotted_key in dotted_keys:
        value = data
        for step in dotted_key.split("."):
            value = value.get(step) if isinstance(value, dict) else None
        if isinstance(value, kind):
            return dotted_key, value
    return "", kind()
