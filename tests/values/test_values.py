from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_factcheck.values import find_values, respell
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.values.scan import scan_values


def agrees(source, page, **options):
    [said] = scan_values(page)
    return Expected(source, **options).compare_value(said).agrees


@pytest.mark.parametrize(
    ("source", "page"),
    [
        *(
            ("1000", page)
            for page in ("1,000", "1 000", "1\u202f000", "1'000", "1k", "１０００", "one thousand")
        ),
        ("1000000", "1.000.000"),
        ("100000", "1,00,000"),
        ("1234.56", "1.234,56"),
        ("3", "Three"),
        ("21", "twenty-one"),
        ("v2.1.0", "2.1.0"),
        (">=22.0.0", "22"),
        ("2.0.0-rc.1", "2.0.0rc1"),
        ("2.4.1", "2.x"),
        (">=3.10", "3.10+"),
        ("5.0", "5"),
        ("5.5", "$5.50"),
        ("€5.5", "5,50 EUR"),
        ("True", "true"),
        ("10 GB", "10gb"),
        ("10 GB", "10"),
        ("30 days", "a 30-day trial"),
        ("6 months", "6개월"),
        ("80", "최소 80점"),
        ("-5", "−5"),
        *(
            ("2026-03-14", page)
            for page in (
                "March 14, 2026",
                "14th of Mar. 2026",
                "14.03.2026",
                "3/14/2026",
                "2026年3月14日",
                "March 2026",
            )
        ),
        ("2026-03-14T09:00:00Z", "14 March"),
    ],
)
def test_spelling_does_not_matter(source, page):
    assert agrees(source, page)


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("one hundred and twenty seats", [120]),
        ("A hundred and five", [105]),
        ("two hundred thousand", [200_000]),
        ("three million four hundred twenty-one thousand and six", [3_421_006]),
        ("between one hundred and two hundred", [100, 200]),
        ("between one thousand and two thousand", [1000, 2000]),
        ("one hundred and twenty-five hundred", [100, 2500]),
        ("two thousand and a few, or three and four", [2000, 3, 4]),
        ("two hundred tens and a hundred more", [200]),
        ("ten thousand one-time codes", [10_000, 1]),
        ("one hundred two-factor keys", [100, 2]),
        ("a two hundred and five-page book", [205]),
        ("one hundred twenty-five keys", [125]),
        ("between one hundred and two thousand users", [100, 2000]),
        ("between one hundred and five and two hundred", [105, 200]),
    ],
)
def test_a_number_may_take_several_words(text, amounts):
    assert [number.amount for number in find_values(text)] == amounts


@pytest.mark.parametrize(
    ("source", "page"),
    [
        ("1000", "10000"),
        ("3.10", "3.1"),
        ("3.10", "3.10.2"),
        ("2.0.0", "2.0.0rc1"),
        ("10 GB", "10 TB"),
        ("10 GB", "10 GiB"),
        ("$5", "€5"),
        ("5", "-5"),
        ("true", "false"),
        ("2026-03-14", "March 15, 2026"),
        ("2026-03-04", "03/04/2026"),
        ("2026-04-03", "03/04/2026"),
    ],
)
def test_other_values_do_not_match(source, page):
    assert not agrees(source, page)


def test_kind_settles_trailing_zeros():
    assert agrees("3.10", "3.1", kind="number")
    assert not agrees("3.10", "3.1", kind="version")


@pytest.mark.parametrize(
    "text", ["us-east-1", "one-click install", "true colour", "1 to 5", "sha256", "stable"]
)
def test_names_and_phrases_are_plain_text(text):
    assert Expected(text).value is None


@pytest.mark.parametrize(
    ("source", "page", "options", "holds"),
    [
        ("41800000", "40M", {"compare": "at-least"}, True),
        ("41800000", "50 million", {"compare": "at-least"}, False),
        ("180 ms", "200 ms", {"compare": "at-most"}, True),
        ("180 s", "200 ms", {"compare": "at-most"}, False),
        ("3.10", "3.9", {"compare": "at-least", "kind": "version"}, True),
        ("2026-05-01", "March 2026", {"compare": "at-least"}, True),
        ("41800000", "42 million", {"tolerance": "10%"}, True),
        ("41800000", "12 million", {"tolerance": "10%"}, False),
        ("98", "100", {"tolerance": "2"}, True),
    ],
)
def test_bounds_and_rounding(source, page, options, holds):
    assert agrees(source, page, **options) is holds


@pytest.mark.parametrize(
    ("old", "new", "written"),
    [
        ("1,000", "2500", "2,500"),
        ("1 000", "2,500,000", "2 500 000"),
        ("1000", "2,500", "2500"),
        ("1,000", "250", "250"),
        ("Three", "4", "Four"),
        ("three", "1500", "1,500"),
        ("$5.50", "6", "6.00"),
        ("$5", "5.5", "5.50"),
        ("5,50 €", "6.25", "6,25"),
        ("5", "10.0", "10"),
        ("3.9", "3.10", "3.10"),
        ("3.10", "3.2", "3.2"),
        ("40M", "41800000", "41.8M"),
        ("2 million", "2345678", "2,345,678"),
        ("5k", "2e30", "2000000000000000000000000000k"),
        ("８０", "90", "９０"),
        ("v1.9.0", "1.10.0", "v1.10.0"),
        ("1.9", "v2.1.0", "2.1"),
        ("18", ">=22.0.0", "22"),
        ("1.x", "2.4.0", "2.x"),
        ("False", "true", "True"),
        ("19th June, 2021", "2021-08-01", "1st August, 2021"),
        ("Jan 9, 2019", "2020-09-22", "Sep 22, 2020"),
        ("2025-11-11", "March 4, 2026", "2026-03-04"),
        ("March 2026", "2026-04-02", "April 2026"),
        ("14/03/2026", "2026-04-20", "20/04/2026"),
        ("14/03/2026", "2026-04-02", "2026-04-02"),
        ("2026年3月14日", "2026-11-02", "2026年11月2日"),
    ],
)
def test_a_new_value_takes_the_old_spelling(old, new, written):
    assert respell(find_values(old)[0], find_values(new)[0]) == written


NUMBER_STYLES = ["{}", "{:,}", "{:_}", "${:,}.00", "{:,} GB"]
DATE_STYLES = ["%Y-%m-%d", "%B %d, %Y", "%d %b %Y", "%d.%m.%Y", "%Y/%m/%d", "%Y년 %m월 %d일"]
numbers, days = st.integers(0, 10**10), st.dates(date(1990, 1, 1), date(2099, 1, 1))


@given(numbers, numbers, st.sampled_from(NUMBER_STYLES))
def test_respelling_a_number_never_changes_a_verdict(source, said, style):
    assert agrees(str(source), style.format(source))
    assert agrees(str(source), style.format(said)) is (source == said)
    assert agrees(str(source), respell(find_values(style.format(said))[0], find_values(str(source))[0]))


@given(days, days, st.sampled_from(DATE_STYLES))
def test_respelling_a_date_never_changes_a_verdict(source, said, style):
    assert agrees(str(source), source.strftime(style))
    assert agrees(str(source), said.strftime(style)) is (source == said)
    assert agrees(str(source), respell(find_values(said.strftime(style))[0], find_values(str(source))[0]))


@given(st.text("0123456789.,-/ vxe$%kMMay年²٣", max_size=20) | st.text(max_size=20))
def test_every_value_stands_where_it_says(text):
    assert all(text[value.start : value.end] == value.text for value in find_values(text))
