"""All rules, by id."""

from importlib import import_module

from mkdocs_factcheck.rule_ids import RULE_IDS
from mkdocs_factcheck.rules import Rule


def _import_rule(rule_id: str) -> Rule:
    module = import_module(f"mkdocs_factcheck.rules.{rule_id.replace('-', '_')}")
    rule: Rule = module.RULE
    return rule


RULES = {rule_id: _import_rule(rule_id) for rule_id in RULE_IDS}
