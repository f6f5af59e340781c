"""The ids of all rules, for the layers that check a rule's name and cannot import the rules.

Each module of `rules` is one rule, and is named after it: `rules/stale_path.py` is `stale-path`.
"""

import pkgutil
from pathlib import Path

from mkdocs_factcheck.errors import did_you_mean

_RULES_FOLDER = Path(__file__).with_name("rules")

RULE_IDS = tuple(module.name.replace("_", "-") for module in pkgutil.iter_modules([str(_RULES_FOLDER)]))


def unknown_rule_message(name: str) -> str:
    return f"unknown rule `{name}`{did_you_mean(name, RULE_IDS)}"
