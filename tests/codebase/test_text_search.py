from hypothesis import given
from hypothesis import strategies as st

from mkdocs_factcheck.codebase.text_search.blocks import table_lines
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
