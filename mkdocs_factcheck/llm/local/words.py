"""The words of a text, in the form in which a claim and its source are compared."""

from mkdocs_factcheck.text.words import split_words, stems


def terms(text: str) -> frozenset[str]:
    """Return the stems of the words that carry meaning."""
    return frozenset(stems(text))


def name_terms(text: str) -> frozenset[str]:
    """Return the stems of the capitalised words after the first word."""
    names = [word for word in split_words(text)[1:] if word[0].isupper()]
    return terms(" ".join(names))
