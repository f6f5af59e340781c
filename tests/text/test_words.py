import pytest

from mkdocs_factcheck.text.words import STOP_WORDS, split_camel_case, split_words, stem, stems


def test_the_forms_of_a_word_share_a_stem():
    assert {stem(word) for word in ("import", "Imports", "imported", "importer", "importing")} == {"import"}


def test_stop_words_are_left_out_and_negations_are_not():
    assert stems("The retries do not stop after 30 days") == ["retri", "not", "stop", "30", "day"]


def test_a_caller_may_bring_its_own_stop_words():
    assert stems("the test file", STOP_WORDS | {"file"}) == ["test"]
    assert stems("the file", frozenset()) == ["the", "file"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("max_size, utf-8", ["max", "size", "utf", "8"]),
        ("Café cafe\u0301", ["Cafe", "cafe"]),
        ("支持导出CSV。", ["支持", "持导", "导出", "CSV"]),
        ("水", ["水"]),
    ],
)
def test_splitting_into_words(text, words):
    assert split_words(text) == words


def test_splitting_camel_case():
    assert (
        split_camel_case("maxSize HTTPServer parseURL iPhone URLs")
        == "max Size HTTP Server parse URL iPhone URLs"
    )
