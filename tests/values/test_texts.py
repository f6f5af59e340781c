"""A stated default and the code's, both as plain text."""

import pytest

from mkdocs_factcheck.values import compare_texts, rewrite_text


def rows(table):
    return [tuple(cell.strip() for cell in line.split("¦")) for line in table.strip().splitlines()]


ANSWERS = """
    30s              ¦ 30s        ¦              ¦ agrees
    90 minutes       ¦ 1h30m      ¦              ¦ agrees
    1 hour 30 minutes¦ 90m        ¦              ¦ agrees
    an hour          ¦ 1h0m0s     ¦              ¦ agrees
    2 weeks          ¦ 1209600    ¦ KEEP_SECONDS ¦ agrees
    15M              ¦ 15728640   ¦ MaxBytes     ¦ agrees
    4k               ¦ 4k         ¦              ¦ agrees
    60 * 60          ¦ 3600       ¦              ¦ agrees
    0.50             ¦ 0.5        ¦              ¦ agrees
    1.0              ¦ 1          ¦              ¦ agrees
    5 retries        ¦ 5          ¦              ¦ agrees
    "info"           ¦ INFO       ¦              ¦ agrees
    "30"             ¦ 30         ¦              ¦ agrees
    off              ¦ false      ¦              ¦ agrees
    not enabled      ¦ NO         ¦              ¦ agrees
    none             ¦ null       ¦              ¦ agrees
    empty            ¦            ¦              ¦ agrees
    ""               ¦            ¦              ¦ agrees
    ["b", "a"]       ¦ a, b       ¦              ¦ agrees
    "a,b"            ¦ a, b       ¦              ¦ agrees
    ['a']            ¦ a          ¦              ¦ agrees
    2 weeks          ¦ 1814400    ¦ KEEP_SECONDS ¦ differs
    30s              ¦ 45s        ¦              ¦ differs
    30m              ¦ 1h30m      ¦              ¦ differs
    5 minutes        ¦ 120        ¦              ¦ differs
    -1               ¦ 1          ¦              ¦ differs
    3.9              ¦ 3.10       ¦              ¦ differs
    true             ¦ false      ¦              ¦ differs
    30               ¦ null       ¦              ¦ differs
    debug            ¦ info       ¦              ¦ differs
    a, b             ¦ a, b, c    ¦              ¦ differs
    []               ¦ a, b       ¦              ¦ differs
    2 minutes        ¦ 120        ¦              ¦ unknown
    60               ¦ 1m0s       ¦              ¦ unknown
    1 year           ¦ 8760h      ¦              ¦ unknown
    10 MB            ¦ 10Mi       ¦              ¦ unknown
    30 Minuten       ¦ 30s        ¦              ¦ unknown
    []               ¦ null       ¦              ¦ unknown
    disabled         ¦ 0          ¦              ¦ unknown
    1                ¦ true       ¦              ¦ unknown
    unlimited        ¦ -1         ¦              ¦ unknown
    the number of CPUs ¦ 4        ¦              ¦ unknown
"""


@pytest.mark.parametrize(("stated", "actual", "name", "answer"), rows(ANSWERS))
def test_the_three_answers(stated, actual, name, answer):
    comparison = compare_texts(stated, actual, name=name)
    assert comparison.answer == answer
    assert bool(comparison.reason) is (answer != "agrees")


REWRITES = """
    30s        ¦ 45s     ¦              ¦ 45s        ¦ safe
    30 seconds ¦ 1m0s    ¦              ¦ 1 minute   ¦ safe
    "8000"     ¦ 9000    ¦              ¦ "9000"     ¦ safe
    True       ¦ false   ¦              ¦ False      ¦ safe
    off        ¦ true    ¦              ¦ on         ¦ safe
    "debug"    ¦ info    ¦              ¦ "info"     ¦ safe
    2 weeks    ¦ 21      ¦ KEEP_DAYS    ¦ 21 days    ¦ unsafe
    5 minutes  ¦ 120     ¦              ¦ 120 minutes¦ unsafe
    30m        ¦ 1h30m   ¦              ¦ 1h30m      ¦ unsafe
    30         ¦ null    ¦              ¦ null       ¦ unsafe
    ["a", "b"] ¦ a, b, c ¦              ¦ ["a", "b", "c"] ¦ unsafe
"""


@pytest.mark.parametrize(("stated", "actual", "name", "text", "safety"), rows(REWRITES))
def test_a_new_value_in_the_spelling_of_the_page(stated, actual, name, text, safety):
    rewritten = rewrite_text(stated, actual, name=name)
    assert (rewritten.text, rewritten.is_safe) == (text, safety == "safe")
