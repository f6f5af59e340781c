"""The manual and the example are compared with the code."""

import re
import runpy
from pathlib import Path

import click
import pytest

import mkdocs_factcheck
from mkdocs_factcheck.cli import main
from mkdocs_factcheck.cli.review import review
from mkdocs_factcheck.config.fact_spec import FactSpec
from mkdocs_factcheck.config.options import Options, PageOptions, VagueOptions
from mkdocs_factcheck.engine.registry import RULES

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "mkdocs_factcheck"


def manual(*names):
    return "".join((ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8") for name in names)


def test_the_options_page_has_every_option_and_no_other():
    listed = re.findall(r"(?m)^\| `([a-z_]+)` \|", manual("configuration"))
    assert sorted(listed) == sorted([*Options.names(), *PageOptions.names()])


@pytest.mark.parametrize(
    ("schema", "pages"), [(FactSpec, ["facts", "fact-drift"]), (VagueOptions, ["rules"])]
)
def test_every_nested_key_is_described(schema, pages):
    assert [key for key in schema.names() if not re.search(rf"`{key}`|\b{key}:", manual(*pages))] == []


def test_the_rules_page_has_every_rule_at_its_default_level():
    listed = re.findall(r"(?m)^\| \[`([a-z-]+)`\]\S+ \| (\w+) \|", manual("rules"))
    assert dict(listed) == {rule.id: rule.level for rule in RULES.values()}


def subcommands(group):
    context = click.Context(group)
    return [group.get_command(context, name) for name in group.list_commands(context)]


def flags_of(command):
    """Its long flags, without those that the manual gives once for several commands."""
    flags = {max(option.opts, key=len) for option in command.params if isinstance(option, click.Option)}
    return flags - {"--config-file", "--by"}


def section_of(command):
    return re.search(rf"(?ms)^## {command.name}\n(.*?)(?=^#|\Z)", manual("commands"))[1]


def flags_in(text):
    return set(re.findall(r"`(--[a-z-]+)", text))


@pytest.mark.parametrize("command", subcommands(main), ids=lambda command: command.name)
def test_each_command_has_its_own_flags_in_its_own_section(command):
    first_cells = re.findall(r"(?m)^\|([^|]*)\|", section_of(command))
    assert flags_in("".join(first_cells)) == flags_of(command)


@pytest.mark.parametrize("command", subcommands(review), ids=lambda command: command.name)
def test_each_subcommand_of_review_has_its_own_flags_in_its_own_row(command):
    [row] = re.findall(rf"(?m)^\| `{command.name}\b.*", section_of(review))
    assert flags_in(row) == flags_of(command)


def test_the_public_api_is_the_documented_one():
    assert mkdocs_factcheck.__all__ == ["FactcheckError", "Finding", "Report", "check"]
    assert all(f"`{name}`" in manual("commands") for name in mkdocs_factcheck.__all__)


def test_the_example_shows_every_rule_that_needs_no_model_or_plan(tmp_path):
    staged = runpy.run_path(str(ROOT / "example_site/demo.py"))["staged"]
    with staged(tmp_path / "demo") as folder:
        report = mkdocs_factcheck.check(config_file=folder / "mkdocs.yml")
    expected = {rule for rule in RULES if not rule.startswith(("claim-", "plan-", "cannot-"))}
    assert {finding.rule for finding in report.findings} == expected
