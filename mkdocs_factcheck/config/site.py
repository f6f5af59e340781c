"""What the checker needs to know of an MkDocs project: where its pages are, and its options.

The config file is read as data, so its theme, plugins and Python tags need not be installed.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from mkdocs_factcheck import safe_yaml
from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.config.validation import validate
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import absolute, read_text, work_tree
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.text.characters import normalize_spaces

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "zensical.toml")
MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
_BESIDE_DOCS = re.compile(
    r"(readme|changelog|changes|history|news|release[-_]?notes|releases)\.md", re.IGNORECASE
)
_NEVER_PAGES = ("node_modules", "site-packages")


@dataclass(frozen=True)
class Site:
    """Paths are absolute. With no config file, there is no `docs_dir` either.

    `settings` is the whole config, and `unpublished` says whether MkDocs leaves out a path in `docs_dir`.
    """

    root: Path
    options: Options
    config_file: Path | None = None
    docs_dir: Path | None = None
    settings: Mapping[str, Any] | None = None
    unpublished: Callable[[str], bool] = lambda _path: False

    @property
    def name(self) -> str:
        return str((self.settings or {}).get("site_name") or "")

    def with_flags(self, **flags: bool) -> Site:
        """The site with the options switched on that a flag asks for."""
        switched: dict[str, Any] = {option: True for option, given in flags.items() if given}
        return replace(self, options=self.options.model_copy(update=switched))

    def matcher(self, globs: Iterable[str]) -> Callable[[Path], bool]:
        """Whether a file is named by any of the globs, which are as in a .gitignore file in `root`."""
        matches = _gitignore(re.sub(r"^\./", "/", glob.replace("\\", "/")) for glob in globs)
        return (lambda file: matches(relative(file, self.root))) if globs else lambda _file: False

    def glob(self, globs: Iterable[str]) -> list[Path]:
        """The files that the globs name. A folder stands for all in it."""
        import glob

        found: set[Path] = set()
        for pattern in globs:
            pattern = pattern.replace("\\", "/")
            if (literal := self.root / pattern).exists():
                pattern = glob.escape(pattern) + ("/**" if literal.is_dir() else "")
            names = glob.iglob(pattern, root_dir=self.root, recursive=True)  # noqa: PTH207 - It takes `..`.
            found.update(absolute(self.root / name) for name in names)
        return sorted(file for file in found if file.is_file())

    def page_files(self) -> list[Path]:
        """Every page of the site, and the files that are checked with them."""
        pages = [file for file in markdown_files(self.docs_dir or self.root) if not self.is_unpublished(file)]
        if self.options.include is not None:
            beside = [file for file in self.glob(self.options.include) if file.suffix.lower() in MARKDOWN]
        else:
            folders = {self.root, work_tree(self.root) or self.root}
            beside = sorted(
                file for top in folders for file in top.iterdir() if _BESIDE_DOCS.fullmatch(file.name)
            )
        return self.without_excluded([*pages, *beside])

    def is_unpublished(self, file: Path) -> bool:
        """Whether the file is in `docs_dir`, and MkDocs does not publish it."""
        path, prefix = file.as_posix(), f"{self.docs_dir.as_posix()}/" if self.docs_dir else None
        return prefix is not None and path.startswith(prefix) and self.unpublished(path.removeprefix(prefix))

    def without_excluded(self, files: Iterable[Path]) -> list[Path]:
        """Each file once: a page that is a link to another is checked where it really is."""
        excluded = self.matcher(self.options.exclude)
        return list(dict.fromkeys(self.link_target(file) for file in files if not excluded(file)))

    def link_target(self, file: Path) -> Path:
        """The file, or the one that it is a link to. `root` may be a link too, and stays in the path."""
        if not file.is_symlink():
            return file
        target, real_root = file.resolve(), self.root.resolve()
        return self.root / target.relative_to(real_root) if target.is_relative_to(real_root) else target


def markdown_files(folder: Path) -> Iterator[Path]:
    seen: set[str] = set()
    for current, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(current)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NEVER_PAGES)
        yield from (
            Path(current, name) for name in sorted(names) if name[0] != "." and name.endswith(MARKDOWN)
        )


def _gitignore(lines: Iterable[str]) -> Callable[[str], bool]:
    if not (patterns := [line.strip() for line in lines if line.strip()]):
        return lambda _path: False
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except ValueError as error:
        raise FactcheckError(f"invalid glob: {error}") from None


def load_site(config_file: Path | str | None = None) -> Site:
    """The site of the given config file, or of the one in the working directory; else the defaults."""
    if config_file is None:
        config_file = next((name for name in CONFIG_NAMES if Path(name).is_file()), None)
    if config_file is None:
        return Site(Path.cwd(), Options())
    file = absolute(config_file)
    settings = _read_settings(file)
    docs_dir = absolute(file.parent / str(settings.get("docs_dir") or "docs"))
    if not docs_dir.is_dir():
        raise FactcheckError(f"{relative(file)}: the docs_dir {relative(docs_dir)} does not exist")
    _refuse_stray_options(settings, file)
    options = read_options(plugin_settings(settings, "factcheck"), file)
    hidden = [
        line for key in ("exclude_docs", "draft_docs") for line in str(settings.get(key) or "").splitlines()
    ]
    matches = _gitignore(["/templates/", *hidden] if hidden else [])
    return Site(file.parent, options, file, docs_dir, settings, matches if hidden else _is_template)


def _refuse_stray_options(settings: Mapping[str, Any], file: Path) -> None:
    """Options that are not quite in their place would else leave the checks off, without a word."""
    if "factcheck" in settings:
        raise FactcheckError(f"{relative(file)}: `factcheck` belongs in the list `plugins`")
    listed = settings.get("plugins")
    for entry in listed if isinstance(listed, list) else [listed]:
        names = [str(name) for name in (entry if isinstance(entry, dict) else [entry])]
        if isinstance(listed, list) and "factcheck" in names and len(names) > 1:
            stray = next(name for name in names if name != "factcheck")
            raise FactcheckError(
                f"{relative(file)}: indent `{stray}` further, so that it is below `factcheck`"
            )
        for name in names:
            if name != "factcheck" and re.fullmatch(r"(?i)(?:mkdocs[-_])?fact[-_ ]?check", name):
                raise FactcheckError(f"{relative(file)}: the plugin is called `factcheck`, not `{name}`")


def _is_template(path: str) -> bool:
    return path.startswith("templates/")


def read_options(given: object, config_file: Path) -> Options:
    return validate(Options, given, f"{relative(config_file)}: factcheck") if given else Options()


def plugin_settings(settings: Mapping[str, Any], name: str, key: str = "plugins") -> Any:
    """The options of a plugin, or of a Markdown extension; None if it is not listed."""
    listed = settings.get(key) or []
    for entry in listed if isinstance(listed, list) else [listed]:
        if entry == name or (isinstance(entry, dict) and name in entry):
            return {} if entry == name else entry[name] or {}
    return None


class _ConfigLoader(safe_yaml.Loader):
    pass


def _from_environment(loader: yaml.SafeLoader, node: yaml.Node) -> object:
    """`!ENV NAME`, or `!ENV [NAME, OTHER, default]`."""
    given = safe_yaml.untagged(loader, node)
    names = given if isinstance(given, list) else [given]
    default = names.pop() if len(names) > 1 else None
    for name in names:
        if (text := os.environ.get(str(name))) is not None:
            tag = loader.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
            return loader.construct_object(yaml.ScalarNode(tag, text))
    return default


_ConfigLoader.add_constructor("!ENV", _from_environment)


def _read_settings(file: Path, heirs: tuple[Path, ...] = ()) -> dict[str, Any]:
    if file in heirs:
        raise FactcheckError(f"{relative(file)} inherits from itself")
    text = read_text(file)
    try:
        if file.suffix == ".toml":
            from mkdocs_factcheck.files import parse_toml

            settings = (table := parse_toml(text)).get("project", table)
        else:
            settings = safe_yaml.load(normalize_spaces(text).replace(" \n", "\n"), _ConfigLoader)
    except SourceError as error:
        raise FactcheckError(f"{relative(file)}: {error}") from None
    if not isinstance(settings, dict):
        raise FactcheckError(f"{relative(file)}: expected settings such as `site_name: …`")
    if parent := settings.pop("INHERIT", None):
        return _merged(_read_settings(absolute(file.parent / str(parent)), (*heirs, file)), settings)
    return settings


def _merged(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    both = {key for key, value in own.items() if isinstance(value, dict) and isinstance(base.get(key), dict)}
    return base | own | {key: _merged(base[key], own[key]) for key in both}
