import pytest

from mkdocs_factcheck.codebase.python.selector import PythonSymbols
from mkdocs_factcheck.errors import SourceError


@pytest.fixture
def select(tmp_path):
    def select(source, symbol):
        file = tmp_path / "app.py"
        file.write_text(source)
        return PythonSymbols(tmp_path, lambda path: path).select(file, symbol)

    return select


@pytest.mark.parametrize(
    "statement",
    [
        "WAIT, TRIES = load()",
        "[TRIES, *WAIT] = 1, 2",
        "for WAIT in (10, 20): pass",
        "with load() as WAIT: pass",
        "if (WAIT := load()): pass",
    ],
)
def test_a_name_that_is_bound_again_has_no_value_to_read(select, statement):
    with pytest.raises(SourceError, match="`WAIT` is computed at line 2"):
        select(f"WAIT = 5\n{statement}", "WAIT")


def test_a_later_assignment_replaces_a_computed_value(select):
    assert [match.value for match in select("for WAIT in x: pass\nWAIT = 5", "WAIT")] == ["5"]


def test_a_local_name_has_the_value_that_it_had_at_its_use(select):
    source = "def run():\n    size = 1\n    first = size\n    size = 2"
    assert [match.value for match in select(source, "run.first")] == ["1"]


def test_a_match_has_its_line_and_the_items_of_a_list(select):
    [match] = select("import os\n\nLEVELS = ['low', 2]", "LEVELS")
    assert (match.line, match.items) == (3, ("low", "2"))
