"""Corrections of misspelt names."""

import random
import string

import pytest

from mkdocs_factcheck.comparisons import typos

DECLARED = ["retry_policy", "model_dump_json", "json_to_yaml", "serializer", "get_timeout", "RequestHandler"]


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("retry_polciy", ["retry_policy"]),
        ("retrypolicy_", []),
        ("RequstHandlerr", ["RequestHandler"]),
        ("sezialirer", ["serializer"]),
        ("model_json_dump", ["model_dump_json"]),
        ("yaml_to_json", []),
        ("set_timeout", []),
        ("serialize_d", []),
        ("CErializer", []),
        ("retry_policy", []),
    ],
)
def test_corrections(name, meant):
    assert typos.typo_corrections(name, DECLARED) == meant


def test_many_typos_are_not_each_compared_with_every_name(monkeypatch):
    letters = random.Random(0)
    declared = ["load_" + "".join(letters.choices(string.ascii_lowercase, k=12)) for _ in range(500)]
    compared = []

    def near_names(name, shortlist):
        compared.extend(shortlist)
        return shortlist

    monkeypatch.setattr(typos, "near_names", near_names)
    for name in declared:
        assert typos.typo_corrections(name[:8] + name[9:], declared) == [name]
    assert len(compared) == len(declared)
