"""Split text into words, and reduce them to the stems by which two texts are compared."""

import re
import unicodedata
from functools import lru_cache

STOP_WORDS = frozenset(
    """
    a about after all also an and any are as at be been before being but by can could did do does during for
    from had has have he her him his how i if in into is it its later may more most of on one or other our out
    over s she so some such than that the their them then there these they this those to under up us was we
    were what when where which while who whom whose will with would you your
    """.split()  # noqa: SIM905
)

# Chinese, Japanese and Korean, where words are not separated by spaces.
_CJK = "\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af"
_CJK_LETTER = re.compile(f"[{_CJK}]")
_WORD = re.compile(rf"(?:(?=\w)[{_CJK}])+|[^\W_{_CJK}]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_CAMEL_CASE_GAP = re.compile(
    r"""
      (?<=[a-z]{2}) (?=[A-Z])          # maxSize, but not iPhone
    | (?<=[A-Z]) (?=[A-Z][a-z]{2})     # HTTPServer, but not URLs
    """,
    re.VERBOSE,
)
# A longer run of letters is a hash or encoded data, which has no suffix to remove.
_LONGEST_WORD = 40


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Return the English stem in lower case: `import` for `Imports`, `imported` and `importer`."""
    word = word.casefold()
    if len(word) > _LONGEST_WORD:
        return word
    import snowballstemmer  # Imported late: it loads some thirty languages, 5% of the start-up time.

    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def stems(text: str, stop_words: frozenset[str] = STOP_WORDS) -> list[str]:
    """Return the stems of the text's words in order, without those of the stop words."""
    return [stem(word) for word in split_words(text) if word.casefold() not in stop_words]


def split_words(text: str) -> list[str]:
    """Return the runs of letters and digits, without accents. CJK text is split into bigrams."""
    if text.isascii():
        return _WORD.findall(text)
    words = []
    for run in _WORD.findall(remove_accents(text)):
        if len(run) > 1 and _CJK_LETTER.match(run):
            words += [run[index : index + 2] for index in range(len(run) - 1)]
        else:
            words.append(run)
    return words


def split_camel_case(text: str) -> str:
    """Return the text with a space between the parts of each name such as `maxSize`."""
    return _CAMEL_CASE_GAP.sub(" ", text)


def remove_accents(text: str) -> str:
    """Return `cafe` for `café`."""
    decomposed = unicodedata.normalize("NFKD", text)
    return unicodedata.normalize("NFC", _ACCENT.sub("", decomposed))
