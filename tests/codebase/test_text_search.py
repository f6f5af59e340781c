import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_factcheck.codebase.text_search.assignments import UNITS, find_assignments
from mkdocs_factcheck.codebase.text_search.blocks import is_stub, table_lines
from mkdocs_factcheck.codebase.text_search.source_text import SourceText, tokenize

TOKENS = st.sampled_from(["a", "aa", "b", "+", "1.2"])


@given(st.lists(TOKENS, max_size=40), st.lists(TOKENS, min_size=1, max_size=6))
def test_a_phrase_is_found_wherever_its_tokens_follow_each_other(tokens, phrase):
    starts = []
    for start in range(len(tokens)):
        if tokens[start : start + len(phrase)] == phrase and (
            not starts or start >= starts[-1] + len(phrase)
        ):
            starts.append(start)
    assert SourceText("a.md", "\n".join(tokens), is_prose=True).find(*phrase) == [
        start + 1 for start in starts
    ]


def test_a_long_line_that_repeats_itself_is_found():
    line = "x = foo(bar) + " * 20_000
    assert SourceText("a.py", f"import foo\n{line}\n{line}").find(*tokenize(line)) == [2, 3]


def test_statements_with_no_end_run_to_the_end_of_the_file():
    sql = SourceText("a.sql", "create table users (id int);\nselect 1;\n" + "alter table users\n" * 3)
    assert table_lines(sql, "users") == {1, 3, 4, 5, 6}


@pytest.mark.parametrize(
    ("planned", "line", "is_found"),
    [
        ("10 mb", "limit: 10Gi", False),
        ("10 mb", "limit: 10Ki", False),
        ("10 mb", "limit: 10G", False),
        ("10 tb", "limit: 10GB", False),
        ("2 weeks", "limit: 2d", False),
        ("2 days", "limit: 2w", False),
        ("2 days", "limit_weeks: 2", False),
        ("6 months", "limit: 6d", False),
        ("5 seconds", "limit: 5ns", False),
        ("10 mb", "limit: 10Mi", True),
        ("10 mb", "limit: 10m", True),
        ("10 minutes", "limit: 10m", True),
        ("2 weeks", "limit: 2w", True),
        ("2 weeks", "limit: 2", True),
        ("5 seconds", "ns_min_limit: 5", True),
    ],
)
def test_an_assignment_in_another_unit_is_not_found(planned, line, is_found):
    value, unit = planned.split()
    found = find_assignments(SourceText("a.yaml", line), "limit", value, UNITS[unit], is_exact=False)
    assert bool(found) == is_found


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("a.go", "var purge func() // TODO", True),
        ("a.go", "var purge func(key interface{}) error // FIXME: write it", True),
        ("a.go", "purge := func() {} // TODO", True),
        ("a.ts", "let purge; // TODO", True),
        ("a.ts", "export let purge: () => void; // TODO", True),
        ("a.ts", "const purge = () => {}; // TODO", True),
        ("a.go", "var purge func()", False),
        ("a.go", "var purge func() = cache.Clear // TODO: rename", False),
        ("a.go", "var purge sync.Once // TODO: rename", False),
        ("a.ts", "let purge: Task = start(); // TODO: rename", False),
    ],
)
def test_a_variable_that_is_left_empty_with_a_todo_is_a_stub(path, code, expected):
    assert is_stub(SourceText(path, code), 1) == expected
