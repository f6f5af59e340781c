"""Each text file here is one library's fixture. `tests.codebase.listing` describes the format."""

from pathlib import Path

import pytest

from mkdocs_factcheck.codebase.model import DeclarationKind
from tests.codebase.listing import index_of, listing, read_fixture

FIXTURES = sorted(Path(__file__).parent.glob("*.txt"))


def default_of(index, kind, name):
    [declaration] = index.lookup(kind, name).found
    return declaration.default and declaration.default.text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda fixture: fixture.stem)
def test_the_index_lists_what_the_fixture_declares(fixture, line_end):
    files, expected = read_fixture(fixture)
    index = index_of({path: text.replace("\n", line_end) for path, text in files.items()})
    assert all(expected.values())
    assert {kind: listing(index, kind) for kind in expected} == expected


@pytest.mark.parametrize(
    ("source", "name", "default"),
    [
        ('SIZE = getattr(configuration, "PAGE_SIZE", 50)', "PAGE_SIZE", "50"),
        (
            "class Param:\n  def __init__(self, name, default): ...\nALL = [Param(name='TOP', default='')]",
            "TOP",
            "",
        ),
    ],
)
def test_a_setting_whose_name_is_its_whole_path(source, name, default):
    assert default_of(index_of({"settings.py": source}), DeclarationKind.SETTING, name) == default


@pytest.mark.parametrize(
    ("definitions", "default"),
    [
        ("from datetime import timedelta\nWAIT = timedelta(hours=1) * 2 + timedelta(minutes=5)", "2h5m"),
        ("WAIT = 1\nWAIT = 2", "2"),
        ("WAIT = 5\ntype Alias = int\ndef first[T: (int, list[str])](items: list[T]): ...", "5"),
        ("WAIT = 1\nif fast:\n  WAIT = 2", None),
        ("WAIT = 1\nWAIT += 1", None),
        ("WAIT = [1]\nWAIT.append(2)", None),
        ("WAIT = OTHER\nOTHER = WAIT", None),
        ("def again(): return again()\nWAIT = again()", None),
        ("WAIT = 9 ** 9 ** 9", None),
        ("A = 'x'\n" + "A = A + A\n" * 60 + "WAIT = A", None),
    ],
)
def test_a_default_is_folded_or_unknown(definitions, default):
    index = index_of({"settings.py": f"import os\n{definitions}\nos.getenv('ACME_WAIT', WAIT)"})
    assert default_of(index, DeclarationKind.ENV, "ACME_WAIT") == default


def test_a_default_is_located_where_its_value_is_written():
    files = {"limits.py": "\nWAIT = 5", "app.py": "import os, limits\nos.getenv('ACME_WAIT', limits.WAIT)"}
    [variable] = index_of(files).lookup(DeclarationKind.ENV, "ACME_WAIT").found
    assert (variable.location.path, variable.location.line) == ("app.py", 2)
    assert (variable.default.location.path, variable.default.location.line) == ("limits.py", 2)


def test_a_wholly_computed_name_could_be_any_that_the_code_quotes():
    files = {"a.py": "import os\nos.getenv(item.variable)", "b.py": "item.variable = 'ACME_MODE'"}
    index = index_of(files)
    assert index.lookup(DeclarationKind.ENV, "ACME_MODE").unknown
    assert index.lookup(DeclarationKind.ENV, "ACME_OTHER").is_absent


def test_a_file_that_does_not_parse_is_unknown():
    index = index_of({"app.py": "import os\nos.getenv('ACME_MODE'"})
    assert "cannot parse app.py" in index.lookup(DeclarationKind.ENV, "ACME_MODE").unknown[0].reason
