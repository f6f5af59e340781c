import json
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import click

from mkdocs_factcheck.cli.common import config_option, say
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.errors import FactcheckError, did_you_mean
from mkdocs_factcheck.facts.declared import CONFIG_ONLY, configured, in_place
from mkdocs_factcheck.facts.reading import Reader
from mkdocs_factcheck.pages.markers import read_keys
from mkdocs_factcheck.project import Project


@click.command()
@click.argument("source", nargs=-1, required=True)
@config_option
def get(source: tuple[str, ...], config_file: Path | None) -> None:
    """Try a source: print its value, its quote and the marker that cites it.

    SOURCE is a fact's name, or keys as in a marker: 'file=pyproject.toml key=project.version'.
    """
    with Project(load_site(config_file), "refresh") as project:
        if "=" in source[0]:
            # With several arguments, the shell has already taken the quotes off.
            keys = dict(word.partition("=")[::2] for word in source) if source[1:] else read_keys(source[0])
            # Whoever types a command is trusted, as the config is.
            fact, marker = replace(in_place(keys), config=project.root), _marker(keys)
        elif source[0] in (facts := configured(project)):
            fact, marker = facts[source[0]], f"marker: <!-- fact: {source[0]} -->"
        else:
            raise FactcheckError(f"the config has no fact `{source[0]}`{did_you_mean(source[0], facts)}")
        reading = Reader(project, [fact]).read(fact)
    say(f"value:  {reading.value}")
    say(f"quote:  {reading.quote}")
    say(marker)


def _marker(keys: Mapping[str, str]) -> str:
    """The marker, or the entry for `facts` where a marker cannot say it."""
    if "url" in keys and "id" not in keys:
        keys = {"id": _suggested_id(keys), **keys}
    if any(key in CONFIG_ONLY or "--" in value or {'"', "'"} <= set(value) for key, value in keys.items()):
        entry = {key: value for key, value in keys.items() if key != "id"}
        return f"config: {keys.get('id', 'NAME')}: {json.dumps(entry, ensure_ascii=False)}"
    pairs = " ".join(f"{key}={_quoted(value)}" for key, value in keys.items())
    return f"marker: <!-- fact: {pairs} -->"


def _suggested_id(keys: Mapping[str, str]) -> str:
    page, selector = keys["url"].rstrip("/").rpartition("/")[2], keys.get("css") or keys.get("key", "")
    words = re.findall(r"[A-Za-z0-9]+", f"{page} {selector}")
    return "-".join(words[-4:]).lower() or "web"


def _quoted(value: str) -> str:
    if re.fullmatch(r"""[^\s"']+""", value):
        return value
    return f"'{value}'" if '"' in value else f'"{value}"'
