import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.pages import Directive, FactMarker, HumanInput, Malformed, Page
from mkdocs_factcheck.pages.layout import Layout


def parse(source):
    return Page.parse(Path("page.md"), source)


def sentences(source):
    return [sentence.text for sentence in parse(textwrap.dedent(source)).sentences()]


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ('!!! tip "Title"\n\n    Body.', ["Title", "Body."]),
        ("???+ note\n    Body.\n\n        code", ["Body."]),
        ('=== "Tab"\n\n    - Item.\n\n        More.', ["Tab", "Item.", "More."]),
        ("/// note | Title\n    type: tip\n\nBody.\n///", ["Title", "Body."]),
        ("Term\n:   Meaning.\n\n    More.", ["Term", "Meaning.", "More."]),
        ("> One\n> line.\n>\n> > Two.", ["One line.", "Two."]),
        ("> [!NOTE]\n> Body.", ["Body."]),
        ("- Item.\n\n      Indented by six.\n\n        code", ["Item.", "Indented by six."]),
        ("Text.[^1]\n\n  [^1]:\n    Note.\n\n    More.", ["Text.", "Note.", "More."]),
        ("| A | B |\n|---|---|\n| `a|b` | c \\| d |", ["A", "B", "a|b", "c | d"]),
        ("A | B\n--|--\n1 | 2", ["A", "B", "1", "2"]),
        ("<div markdown>\nInside.\n</div>", ["Inside."]),
        ("<table>\n\n    <tr><td>One</td><td>Two</td></tr>\n\n</table>\n\n    code", ["One", "Two"]),
        ("<!-- note --> After.", ["After."]),
        ("Title\n=====\nBody.", ["Title", "Body."]),
        ("## Title ## \n#Tight { #id }", ["Title", "Tight"]),
        ("It costs $5, then $10.", ["It costs $5, then $10."]),
        ("**Bold**, _it_, ==hi==, 2 * 3 and a_b_c.", ["Bold, it, hi, 2 * 3 and a_b_c."]),
        ('[A](u "t"){ .x } [b][c] [d] [e] ![alt](i.png)\n\n[d]: u', ["A b d [e]"]),
        ("A &amp; B&nbsp;C \\*D\\* :smile: 10:30:00", ["A & B C *D* 10:30:00"]),
        ('=== "A"\n\n    ```\n\nSeen.\n\n```\ncode\n```', ["A", "```", "Seen."]),
        ("- Item.\n  ```sh\ncode\n```\n\nSeen.", ["Item.", "Seen."]),
        ("```\nnever closed", ["``` never closed"]),
        ("---\n\nNo front matter.\n\n---\n", ["No front matter."]),
        (
            "Use e.g. this. It is 3.5 m. Done in Jan. 2026! Really?",
            ["Use e.g. this.", "It is 3.5 m.", "Done in Jan. 2026!", "Really?"],
        ),
        ("Run `a. B` now. pip works.", ["Run a. B now.", "pip works."]),
        ("第一句。第二句。", ["第一句。", "第二句。"]),
    ],
)
def test_prose_is_what_readers_see(source, seen):
    assert sentences(source) == seen


@pytest.mark.parametrize(
    "source",
    [
        "---\ntitle: a: b: c\n---",
        "```text\nwords\n```",
        "````\n```\nwords\n```\n````",
        "- ```\n  words\n  ```",
        "    words",
        "<script>\nwords\n\nmore\n</script>",
        "<style>words</style>",
        "<!--\nwords\n\n# more\n-->",
        "[//]: # (words)",
        "*[HTML]: words",
        "[name]:\n  https://example.com",
        '{% set a = "words" %}',
        "{# words\n\nmore #}",
        '<img alt="words > more">',
        "::: package.module\n    options:\n      words: true",
        '--8<-- "words.md"',
        "--8<--\nwords.md\n--8<--",
        "$$\nwords\n$$",
        "\\(words\\)",
    ],
)
def test_code_scripts_and_attributes_are_no_prose(source):
    assert not any(sign.isalpha() for sign in parse(source).masked_prose)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_span_counts_the_characters_of_the_file_as_saved(line_end):
    page = parse("---\na: b\n---\n\n> 🎉\tA *few*\n> days.\n".replace("\n", line_end))
    span = next(page.sentences()).span(2, 12)
    assert (span.line, span.column, span.end_line, span.end_column) == (5, 5, 6, 7)
    assert span.text == f"A *few*{line_end}> days"


def test_a_sentence_cites_its_links_and_those_of_its_footnotes():
    page = parse("See [a](https://a.example), https://b.example/x.[^n] No.\n\n[^n]: <https://c.example>")
    first, second, _ = page.sentences()
    assert first.urls == ["https://a.example", "https://b.example/x", "https://c.example"]
    assert second.urls == []


def test_one_bad_key_does_not_cost_the_rest_of_the_front_matter():
    page = parse("---\ntitle: a: b\ndate: 2026-01-02\nfactcheck:\n  confidential: true\n---\n")
    assert page.meta["date"] == "2026-01-02"
    assert page.read_options().confidential


@pytest.mark.parametrize(
    ("comment", "kind"),
    [
        ("<!--human_input: a-->", HumanInput),
        ("<!-- HUMAN_INPUT_REQUIRED -->", HumanInput),
        ("<!--- Fact: name --->", FactMarker),
        ("<!-- fact name -->", FactMarker),
        ("<!--\xa0fact:\xa0name\xa0-->", FactMarker),
        ("<!-- factcheck: ignore vague, placeholder -- it is a quote -->", Directive),
        ("<!-- fact: -->", Malformed),
        ("<!-- fact: a=1 a=2 -->", Malformed),
        ("<!-- fact: regex='open -->", Malformed),
        ("<!-- factcheck: disable -->", Malformed),
        ("<!-- fact: name", Malformed),
    ],
)
def test_markers_are_recognised(comment, kind):
    assert [type(marker) for marker in parse(f"Text {comment}").markers] == [kind]


@pytest.mark.parametrize(
    "comment",
    [
        "<!-- factory -->",
        "<!-- fact is, it works -->",
        "<!-- Fact check: ask Bob -->",
        "<!-- Facts: from the report -->",
        "`<!-- fact: a -->`",
    ],
)
def test_other_comments_are_no_markers(comment):
    assert parse(f"Text {comment}").markers == []


def test_marker_values_are_bare_or_in_any_quotes_with_literal_backslashes():
    [marker] = parse("""1<!-- fact: a=\\d+ b="x 'y'" c='x > y' d=“p q” -->""").markers
    assert marker.keys == {"a": "\\d+", "b": "x 'y'", "c": "x > y", "d": "p q"}


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(SourceError, match="nested deeper"):
        parse("> " * 200 + "deep")


PIECES = [
    *(
        "\n",
        "\n\n",
        "\r\n",
        " ",
        "    ",
        "\t",
        "- ",
        "1. ",
        "> ",
        "# ",
        "```",
        "`",
        "|",
        "|-|-|",
        "---",
        "===",
    ),
    *(
        '!!! a "b"',
        '=== "t"',
        "///",
        ": ",
        "[^1]",
        "[^1]: ",
        "[",
        "]",
        "](u)",
        "![",
        "[a]: u",
        "*",
        "_",
        "\\",
    ),
    *("<!--", "-->", "<!-- fact: a -->", "<!-- factcheck: ignore -->", "<div>", "</div>", "<td>", "<code>"),
    *(
        "</code>",
        "<a href=u>",
        "</a>",
        "<script>",
        "{{",
        "}}",
        "{%",
        "&amp;",
        "word",
        "End. ",
        "30",
        "é",
        "\xa0",
    ),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_parses_and_every_place_is_true(source):
    page = parse(source)
    for offset, sign in enumerate(page.layout.prose):
        if sign.isalnum():
            assert source[page.source_offset(offset)] in (sign, "&")
    for sentence in page.sentences():
        span = sentence.span()
        assert source[span.start : span.end] == span.text
    for comment in page.layout.comments:
        assert source.startswith("<!--", comment.start)
        assert comment.alone or page.block_around(comment).start <= comment.start
    assert Layout.from_json(page.layout.to_json()) == page.layout


def test_a_table_has_a_header_rows_and_empty_cells():
    page = parse("> | Name | Default | Notes |\n> |---|---|---|\n> | `a|b` | | **3** is plenty |\n> c | 4\n")
    [table] = page.tables
    assert table.column_titles == ["Name", "Default", "Notes"]
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["a|b", "", "3 is plenty"],
        ["c", "4"],
    ]
    assert page.row_at(page.source.index("plenty")) == table.rows[0]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("source", "language"),
    [
        ('```Python title="a.py"\nif a:\n    bee()\n```\n', "python"),
        ("- Run:\n\n    ~~~ {.py}\n    if a:\n        bee()\n    ~~~\n", "py"),
        ("> ```\n> if a:\n>     bee()\n> ```", ""),
        ("Text\n\n\tif a:\n        bee()\n", ""),
        ("Text\n\n    if a:\n        bee()\n", ""),
    ],
)
def test_a_code_block_has_its_language_text_and_positions(source, language, line_end):
    [code] = parse(source.replace("\n", line_end)).code_blocks
    assert (code.language, code.text) == (language, "if a:\n    bee()")
    assert code.span(code.offset(1, 4), code.offset(1, 7)).text == "bee"
