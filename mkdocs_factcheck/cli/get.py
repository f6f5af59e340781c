"""`get`: try out a source."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click

from mkdocs_factcheck.cli.common import config_option, say
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.errors import FactcheckError, did_you_mean
from mkdocs_factcheck.facts.declared import CONFIG_ONLY, Fact, configured_facts, fact_in_place
from mkdocs_factcheck.facts.reading import FactReader
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.pages.markers import read_keys
from mkdocs_factcheck.project import Project


@click.command()
@click.argument("source", nargs=-1, required=True)
@config_option
def get(source: tuple[str, ...], config_file: Path | None) -> None:
    """Try a source: print its value, its quote and the marker that cites it.

    SOURCE is a fact's name, or keys as in a marker: 'file=pyproject.toml key=project.version',
    'env=ACME_MODE' or 'option=--level choices=true'.
    """
    with Project(load_site(config_file), "refresh") as project:
        if "=" in source[0]:
            keys = _read_arguments(source)
            # Whoever types a command is trusted, as the config is.
            fact = replace(fact_in_place(keys), config=project.root)
            how_to_cite = _marker_or_config(keys)
        else:
            fact = _configured_fact(project, source[0])
            how_to_cite = f"marker: <!-- fact: {fact.id} -->"
        reading = FactReader(project, [fact]).read(fact)
    say(f"value:  {reading.value}")
    say(f"quote:  {reading.quote}")
    if reading.file and reading.line and not fact.spec.file:
        say(f"place:  {relative(reading.file)}:{reading.line}")
    say(how_to_cite)


def _read_arguments(arguments: Sequence[str]) -> Mapping[str, str]:
    if len(arguments) == 1:
        return read_keys(arguments[0])
    # With several arguments, the shell has already removed the quotes.
    keys = {}
    for argument in arguments:
        key, _, value = argument.partition("=")
        keys[key] = value
    return keys


def _configured_fact(project: Project, name: str) -> Fact:
    facts = configured_facts(project)
    if name not in facts:
        hint = did_you_mean(name, facts) or "; a source is written as keys, such as `file=PATH key=NAME`"
        raise FactcheckError(f"the config has no fact `{name}`{hint}")
    return facts[name]


def _marker_or_config(keys: Mapping[str, str]) -> str:
    """Return the marker that cites the source, or an entry for `facts` if a marker cannot express it."""
    if "url" in keys and "id" not in keys:
        keys = {"id": _suggested_id(keys), **keys}
    if all(_fits_marker(key, value) for key, value in keys.items()):
        pairs = " ".join(f"{key}={_quoted(value)}" for key, value in keys.items())
        return f"marker: <!-- fact: {pairs} -->"
    entry = {key: value for key, value in keys.items() if key != "id"}
    return f"config: {keys.get('id', 'NAME')}: {json.dumps(entry, ensure_ascii=False)}"


def _fits_marker(key: str, value: str) -> bool:
    could_end_comment = "-->" in value if key == "option" else "--" in value
    has_both_quotes = '"' in value and "'" in value
    return not (key in CONFIG_ONLY or could_end_comment or has_both_quotes)


def _suggested_id(keys: Mapping[str, str]) -> str:
    _, _, page = keys["url"].rstrip("/").rpartition("/")
    selector = keys.get("css") or keys.get("key", "")
    words = re.findall(r"[A-Za-z0-9]+", f"{page} {selector}")
    return "-".join(words[-4:]).lower() or "web"


def _quoted(value: str) -> str:
    if re.fullmatch(r"""[^\s"']+""", value):
        return value
    return f"'{value}'" if '"' in value else f'"{value}"'
