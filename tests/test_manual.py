"""The manual and the example are compared with the code."""

import re
import runpy
from pathlib import Path

import click
import pytest

import mkdocs_factcheck
from mkdocs_factcheck.cli import main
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


def commands(group=main):
    context = click.Context(group)
    for name in group.list_commands(context):
        yield (command := group.get_command(context, name))
        if isinstance(command, click.Group):
            yield from commands(command)


@pytest.mark.parametrize("command", list(commands()), ids=lambda command: command.name)
def test_every_command_and_flag_is_described(command):
    text = manual("commands", "ci", "verification", "review", "plans")
    flags = [max(each.opts, key=len) for each in command.params if isinstance(each, click.Option)]
    assert re.search(rf"[` ]{command.name}\b", text)
    assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", text)] == []


def test_the_public_api_is_the_documented_one():
    assert mkdocs_factcheck.__all__ == ["FactcheckError", "Finding", "Report", "check"]
    assert all(f"`{name}`" in manual("commands") for name in mkdocs_factcheck.__all__)


def test_the_example_shows_every_rule_that_needs_no_model_or_plan(tmp_path):
    staged = runpy.run_path(str(ROOT / "example_site/demo.py"))["staged"]
    with staged(tmp_path / "demo") as folder:
        report = mkdocs_factcheck.check(config_file=folder / "mkdocs.yml")
    expected = {rule for rule in RULES if not rule.startswith(("claim-", "plan-", "cannot-"))}
    assert {finding.rule for finding in report.findings} == expected
