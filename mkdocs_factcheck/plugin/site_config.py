"""Read the site as the command line does, so that the build and `check` agree."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
from mkdocs.config.defaults import MkDocsConfig

from mkdocs_factcheck.config.site import Site, load_site, read_options
from mkdocs_factcheck.files import absolute


def read_site(config: MkDocsConfig, given_options: dict[str, Any]) -> Site:
    """Return the site that MkDocs builds. A caller in Python may override its options and `docs_dir`."""
    file = absolute(config.config_file_path or "mkdocs.yml")
    docs_dir = absolute(config.docs_dir)
    if config.config_file_path and file.is_file():
        site = load_site(file)
        options = read_options(_as_written(given_options, site.plugin("factcheck")), file)
        return replace(site, options=options, docs_dir=docs_dir)

    # The config came from a pipe.
    settings = {key: config[key] for key in ("site_name", "site_url", "repo_url")}
    settings["markdown_extensions"] = config.mdx_configs
    return Site(Path.cwd(), read_options(given_options, file), None, docs_dir, settings)


def _as_written(given: Any, written: Any) -> Any:
    """Return options with the author's spelling of numbers and dates: MkDocs reads `1.10` as 1.1."""
    if isinstance(given, dict) and isinstance(written, dict):
        written_keys = {_as_mkdocs_reads(key): key for key in written}
        restored = {}
        for given_key, value in given.items():
            key = given_key if given_key in written else written_keys.get(given_key, given_key)
            restored[key] = _as_written(value, written.get(key))
        return restored
    if isinstance(given, list) and isinstance(written, list) and len(given) == len(written):
        return [_as_written(*pair) for pair in zip(given, written, strict=True)]
    if isinstance(written, str) and written != given and _as_mkdocs_reads(written) == given:
        return written
    return given


def _as_mkdocs_reads(scalar: object) -> object:
    """Return the number or date that YAML parses from an unquoted text, or else the text."""
    try:
        value = yaml.safe_load(str(scalar))
    except (yaml.YAMLError, ValueError):
        return scalar
    return scalar if isinstance(value, dict | list | set) else value
