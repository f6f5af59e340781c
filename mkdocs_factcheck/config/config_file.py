"""Find a config file, and read it as data: its theme, plugins and Python tags need not be installed."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from mkdocs_factcheck import safe_yaml
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import absolute, parse_toml, read_text
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.text.characters import normalize_spaces

CONFIG_NAMES = (
    *("mkdocs.yml", "mkdocs.yaml"),
    *("properdocs.yml", "properdocs.yaml"),
    *("zensical.toml", "zensical.yml", "zensical.yaml"),
)

Settings = Mapping[str, Any]

# Besides the plugin's options, these settings decide what a check finds.
_PAGE_SETTINGS = {"docs_dir": "docs", "exclude_docs": "", "draft_docs": ""}
_MISSPELT_PLUGIN = re.compile(r"(?:mkdocs[-_])?fact[-_ ]?check", re.IGNORECASE)


def find_config_file(folder: Path) -> Path | None:
    """Return the config in the folder, or else in its only subfolder that has one."""
    files = _config_files_in(folder)
    if not files:
        subfolders = [child for child in folder.iterdir() if not child.name.startswith(".")]
        sites = [found for found in map(_config_files_in, subfolders) if found]
        if len(sites) != 1:
            return None
        files = sites[0]
    return files[0] if len(files) == 1 else _choose_among(files)


def _config_files_in(folder: Path) -> list[Path]:
    return [folder / name for name in CONFIG_NAMES if os.path.isfile(folder / name)]  # noqa: PTH113 - It never raises.


def _choose_among(files: list[Path]) -> Path:
    """Return the file that configures the plugin.

    Each site builder prefers its own file, so two that configure it differently raise FactcheckError.
    """
    configured: dict[Path, list[object]] = {}
    for file in files:
        try:
            settings = read_settings(file)
        except FactcheckError:
            if "factcheck" in read_text(file):
                raise
            continue
        if _configures_plugin(settings):
            options = plugin_settings(settings, "factcheck") or {}
            page_settings = [settings.get(key) or default for key, default in _PAGE_SETTINGS.items()]
            configured[file] = [options, *page_settings]

    chosen = next(iter(configured), files[0])
    for other in configured:
        if configured[other] != configured[chosen]:
            raise FactcheckError(
                f"{relative(chosen)} and {relative(other)} configure factcheck differently; "
                "use -f to name the one that builds the site"
            )
    return chosen


def _configures_plugin(settings: Settings) -> bool:
    is_plugin = plugin_settings(settings, "factcheck") is not None
    return is_plugin or extension_settings(settings, "mkdocs_factcheck.zensical") is not None


def plugin_settings(settings: Settings, name: str) -> Any:
    """Return the options of a plugin, or None if it is not listed."""
    return _listed_options(settings.get("plugins"), name)


def extension_settings(settings: Settings, name: str) -> Any:
    """Return the options of a Markdown extension, or None if it is not listed."""
    extensions = settings.get("markdown_extensions")
    package, _, module = name.partition(".")
    nested = _listed_options(extensions, package)  # In TOML, the dot in a name nests a table.
    if isinstance(nested, dict) and module in nested:
        return nested[module] or {}
    return _listed_options(extensions, name)


def _listed_options(listing: object, name: str) -> Any:
    for entry in _entries(listing):
        if entry == name:
            return {}
        if isinstance(entry, dict) and name in entry:
            return entry[name] or {}
    return None


def _entries(listing: object) -> list[object]:
    """Return the entries of `plugins` or `markdown_extensions`, which may be a list or one mapping."""
    return listing if isinstance(listing, list) else [listing]


def refuse_misplaced_options(settings: Settings, file: Path) -> None:
    """Raise FactcheckError for a misplaced or misspelt `factcheck` entry, which would be silently ignored."""
    if "factcheck" in settings:
        raise FactcheckError(f"{relative(file)}: `factcheck` belongs in the list `plugins`")
    plugins = settings.get("plugins")
    for entry in _entries(plugins):
        keys = entry if isinstance(entry, dict) else [entry]
        others = [str(key) for key in keys if key != "factcheck"]
        if isinstance(plugins, list) and "factcheck" in keys and others:
            raise FactcheckError(
                f"{relative(file)}: indent `{others[0]}` further, so that it is below `factcheck`"
            )
        for name in others:
            if _MISSPELT_PLUGIN.fullmatch(name):
                raise FactcheckError(f"{relative(file)}: the plugin is called `factcheck`, not `{name}`")


class _ConfigLoader(safe_yaml.Loader):
    pass


def _from_environment(loader: yaml.SafeLoader, node: yaml.Node) -> object:
    """Read `!ENV NAME`, or `!ENV [NAME, OTHER, default]`."""
    given = safe_yaml.untagged(loader, node)
    names = given if isinstance(given, list) else [given]
    default = names.pop() if len(names) > 1 else None
    for name in names:
        text = os.environ.get(str(name))
        if text is not None:
            tag = loader.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
            return loader.construct_object(yaml.ScalarNode(tag, text))
    return default


def _integer_as_written(loader: yaml.SafeLoader, node: yaml.ScalarNode) -> int | str:
    """Construct an integer, or keep its text if conversion would change it.

    YAML reads `0123456` as octal and `1:30` as 90, but a commit or a tag must keep its digits.
    """
    number = loader.construct_yaml_int(node)
    return number if str(number) == node.value else str(node.value)


_ConfigLoader.add_constructor("!ENV", _from_environment)
_ConfigLoader.add_constructor("tag:yaml.org,2002:int", _integer_as_written)


def read_settings(file: Path, inheritors: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Return a config's settings, merged with those that it inherits."""
    if file in inheritors:
        raise FactcheckError(f"{relative(file)} inherits from itself")
    settings = _parse(file)
    if settings is None and inheritors:
        return {}
    if not isinstance(settings, dict):
        raise FactcheckError(f"{relative(file)}: expected settings such as `site_name: …`")
    parent = settings.pop("INHERIT", None)
    if not parent:
        return settings
    inherited = read_settings(absolute(file.parent / str(parent)), (*inheritors, file))
    return _merge(inherited, settings)


def _parse(file: Path) -> object:
    text = read_text(file)
    try:
        if file.suffix == ".toml":
            table = parse_toml(text)
            return table.get("project", table)
        return safe_yaml.load(normalize_spaces(text.replace("\r\n", "\n")), _ConfigLoader)
    except SourceError as error:
        raise FactcheckError(f"{relative(file)}: {error}") from None


def _merge(inherited: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    merged = inherited | own
    for key, value in own.items():
        if isinstance(value, dict) and isinstance(inherited.get(key), dict):
            merged[key] = _merge(inherited[key], value)
    return merged
