"""Cut a sentence into clauses: each a verb, with the paths and names that it refers to."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from mkdocs_factcheck.codebase.text_search.assignments import UNITS
from mkdocs_factcheck.codebase.text_search.kinds import TYPES, CodeKind, kind_named
from mkdocs_factcheck.pages import Sentence
from mkdocs_factcheck.pages.layout import MASK
from mkdocs_factcheck.plans.parse.verbs import VERBS, Verb, infinitive_of
from mkdocs_factcheck.plans.paths import paths_in
from mkdocs_factcheck.plans.words import single_spaced

# One token: `don't`, `src/{a,b}.py:12`, `~/.config`, `flush()`.
_WORD_OR_PATH = r"[\w.~$/*{-][\w./*{}@+'’\\-]*+(?>(?:(?<=\w)[,:][\w./*{}-]++)*)(?:\(\))?"
_WORD = re.compile(rf"{MASK}+|->|{_WORD_OR_PATH}|[,;:—–→()]")
_MAX_WORD_LENGTH = 400
# `--dry-run`, `client.close()`, `snake_case` or `camelCase`.
_IDENTIFIER = re.compile(r"--[a-z][\w-]+|[\w.]+\(\)|\w*[^\W_]_[^\W_]\w*|[a-z]{2,}(?:[A-Z][a-z0-9]+)+")
_CLASS_NAME = re.compile(r"(?:[A-Z][a-z0-9]+){2,}")
VALUE = re.compile(r"[<>=~^]*[v-]?\d[\d.]*|true|false|none|null", re.IGNORECASE)

# Prepositions, by what follows them: where the work is, what something becomes, or what is nearby.
PLACES = {"in", "into", "inside", "within", "to", "from", "under", "at", "of", "on", "→", "->"}
TARGETS = {"to", "into", "with", "by", "as", "→", "->"}
LANDMARKS = {"after", "before", "near", "above", "below", "between", "beside", "alongside", "like", "per"}
_CONNECTIVES = {"for", "that", "which", "so", "when", "using", "via", "about", "where", "because", "("}
_PREPOSITIONS = PLACES | TARGETS | LANDMARKS | _CONNECTIVES
_SEPARATORS = {",", ";", ":", "—", "–", "-", "(", "and", "then", "also", "now"}
_FILLERS = {"the", "a", "an", "new", "old", "root", "both", "entire", "whole", "file", "folder", "unused"}
# These end at the next "in" or "to": in "use `a` instead of `b` in `c.py`", the file is still meant.
_SHORT_NEGATIONS = {"existing", "instead", "rather"}
_NEGATIONS = {
    *("not", "no", "never", "without", "don't", "doesn't", "don’t", "except", "if", "unless", "e.g"),
    *("preserve", "preserving", "keep", "keeping", "leave", "leaving", "unchanged", *_SHORT_NEGATIONS),
}
_IDIOMS = {
    "get rid of": "remove",
    "stop using": "remove",
    "set up": "create",
    "turn on": "enable",
    "turn off": "disable",
    "out of": "from",
    **dict.fromkeys(["as well as", "( and"], "and"),
    "to use": ", use",
    "to call": ", call",
    **dict.fromkeys(["to accept", "to take", "to include", "to expose"], ", add"),
    **dict.fromkeys(["changelog entry", "changelog note", "changelog line"], "in changelog"),
}
_FIRST_WORDS = {"new": "add", "split": "extract", "pull": "extract"}
# "Remove the vendor/ entry" is about a line in some file, and not about the folder.
_PIECE_OF_TEXT = re.compile(
    r"(?:entr(?:y|ie)|line|reference|import|exception|rule|pattern|link|mention|section|test|check|call|path)s?"
)


class PlanWord(NamedTuple):
    text: str
    is_code: bool = False


@dataclass(frozen=True, slots=True)
class ClauseTerm:
    """A path, name or value in a clause.

    Attributes:
        preposition: The one that it follows; empty for the verb's own object.
        is_direct: Only articles come between it and that preposition or verb.
    """

    text: str
    paths: tuple[str, ...]
    preposition: str
    is_direct: bool = False
    is_negated: bool = False
    is_code: bool = False
    kind: CodeKind | None = None
    unit: str = ""
    is_guess: bool = False


@dataclass(slots=True)
class PlanClause:
    """A verb and its terms. `words` are the remaining words, and `topic` those that say what, not where."""

    verb_word: str = ""
    terms: list[ClauseTerm] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    topic: list[str] = field(default_factory=list)

    @property
    def verb(self) -> Verb | None:
        return VERBS.get(self.verb_word)


def words_of(sentence: Sentence) -> Iterator[PlanWord]:
    """Yield the sentence's words, punctuation and code spans."""
    text = sentence.text
    for word in _WORD.finditer(sentence.masked_text):
        written = word[0].rstrip(".")
        if written.startswith(MASK):
            yield PlanWord(single_spaced(text[word.start() : word.end()]), is_code=True)
            continue
        span = sentence.span(*word.span()) if "." in written else None
        if span and "__" in span.text:  # Markdown takes the underscores of `__init__.py` for emphasis.
            opening = "__" if sentence.page.source.endswith("__", 0, span.start) else ""
            written = opening + span.text.rstrip(".")
        yield PlanWord(written)


def clauses_of(sentence: Sentence, exists: Callable[[str], bool] = lambda path: False) -> list[PlanClause]:
    """Split a sentence at its verbs. `exists` says whether a word is a path in the repository."""
    words = [word for word in words_of(sentence) if 0 < len(word.text) <= _MAX_WORD_LENGTH]
    clauses = _ClauseReader(_without_idioms(words), exists).read()
    return [clause for clause in clauses if clause.verb or clause.terms or clause.words]


class _ClauseReader:
    def __init__(self, words: list[PlanWord], exists: Callable[[str], bool]) -> None:
        self._words = words
        self._exists = exists
        self._clauses = [PlanClause()]
        self._preposition = ""
        self._negation = ""
        self._is_direct = False

    def read(self) -> list[PlanClause]:
        padded = [PlanWord(":"), *self._words, PlanWord("")]
        for index, kind in enumerate(_kinds_of(self._words)):
            previous, word, following = padded[index : index + 3]
            if self._preposition == "with" and previous.text == "the":
                kind = None  # In "with the `db` fixture", the thing exists already.
            term = self._term(word, following.text.lower(), kind)
            if term:
                self._clauses[-1].terms.append(term)
            else:
                self._read_plain_word(word.text, previous, following.text.lower(), kind)
        return self._clauses

    def _term(self, word: PlanWord, following: str, kind: CodeKind | None) -> ClauseTerm | None:
        text, preposition = word.text, self._preposition
        paths = () if preposition in LANDMARKS else _paths(word, following, self._exists)
        verb = self._clauses[-1].verb
        if verb is Verb.SET:  # The old value is not a keyword, and the new one may have a unit: `60s`.
            is_value = preposition in (*TARGETS, "from", "(") and (text[0].isdigit() or VALUE.fullmatch(text))
        else:
            is_value = preposition in TARGETS and verb in (Verb.SWAP, Verb.EDIT) and VALUE.fullmatch(text)
        is_name = (
            word.is_code
            or _IDENTIFIER.fullmatch(text)
            or (kind in TYPES and _CLASS_NAME.fullmatch(text))
            or self._is_swapped(text, following)
        )
        if not (paths or is_name or is_value):
            return None
        is_negated, unit = bool(self._negation), UNITS.get(following, "")
        return ClauseTerm(text, paths, preposition, self._is_direct, is_negated, word.is_code, kind, unit)

    def _is_swapped(self, word: str, following: str) -> bool:
        """Whether a plain word is one of the two names in "Replace md5 with bcrypt"."""
        clause = self._clauses[-1]
        if clause.verb_word != "replace" or not self._is_direct or not word.isalnum():
            return False
        if not self._preposition:
            return following == "with" and not word.isalpha()
        return self._preposition == "with" and following in ("", "in") and not clause.words

    def _read_plain_word(self, text: str, previous: PlanWord, following: str, kind: CodeKind | None) -> None:
        word, clause = text.lower(), self._clauses[-1]
        continues_negation = self._negation and previous.text in (",", "and", "(")
        may_be_verb = not previous.is_code and previous.text.lower() in _SEPARATORS and not continues_negation
        if word == "it" and clause.verb_word == "call" and self._is_direct:
            clause.terms += [term for term in self._clauses[-2].terms[:1] if not term.paths]
        elif may_be_verb and word in VERBS:
            self._clauses.append(PlanClause(word))
            self._preposition = self._negation = ""
            self._is_direct = True
        elif clause.terms and not clause.verb and not self._preposition and infinitive_of(word):
            clause.verb_word = infinitive_of(word) or ""  # As in "`old.py` deleted".
        elif word in _PREPOSITIONS:
            self._preposition = word
            self._is_direct = True
            if word in ("in", "to") and self._negation in _SHORT_NEGATIONS:
                self._negation = ""
        elif word in _NEGATIONS:
            self._negation = word
            self._is_direct = False
        elif word not in _SEPARATORS and word not in _FILLERS:
            if self._is_direct and not self._preposition and following in ("table", "column"):
                clause.terms.append(ClauseTerm(text, (), "", kind=kind, is_guess=True))
            self._is_direct = False
            if not self._negation and self._preposition not in LANDMARKS:
                clause.words.append(text)
                if self._preposition not in PLACES:
                    clause.topic.append(text)


def _without_idioms(words: list[PlanWord]) -> list[PlanWord]:
    """Replace each idiom by plain words that mean the same, and a leading `Added` by `add`."""
    plain: list[PlanWord] = []
    for word in words:
        plain.append(word)
        for length in (3, 2):
            ending = " ".join(last.text.lower() for last in plain[-length:])
            if ending in _IDIOMS:
                plain[-length:] = map(PlanWord, _IDIOMS[ending].split())
    if plain and not plain[0].is_code:
        first = plain[0].text.lower()
        plain[0] = PlanWord(_FIRST_WORDS.get(first) or infinitive_of(first) or plain[0].text)
    return plain


def _kinds_of(words: list[PlanWord]) -> list[CodeKind | None]:
    """Return each word's kind, by the noun beside it. In "the `a` and `b` tables", both names have it."""
    texts = ["" if word.is_code else word.text.lower() for word in words]
    kinds: list[CodeKind | None] = []
    for is_list_of_names, run in groupby(texts, lambda text: text in ("", ",", "and")):
        start = len(kinds)
        end = start + len(list(run))
        if is_list_of_names:
            after = _kind_from(*texts[end : end + 2]) if words[end - 1].is_code else None
            before = kind_named(texts[start - 1]) if start and words[start].is_code else None
            kinds += [after or before] * (end - start)
        else:
            kinds += [_kind_from(*texts[index + 1 : index + 3]) for index in range(start, end)]
    return kinds


def _kind_from(first: str = "", second: str = "") -> CodeKind | None:
    """Return the kind that the two words after a name give it. The last noun decides: "database table"."""
    if not first or first in _SEPARATORS or first in _PREPOSITIONS:
        return None
    if _PIECE_OF_TEXT.fullmatch(second):
        return kind_named(second)
    return kind_named(second) or kind_named(first)


def _paths(word: PlanWord, following: str, exists: Callable[[str], bool]) -> tuple[str, ...]:
    text = word.text
    if text.endswith("/") and _PIECE_OF_TEXT.fullmatch(following):
        return ()
    if not word.is_code and text.lower() in ("readme", "changelog"):
        return (text.upper(),)
    is_script = following == "script" and ("/" in text or exists(text))  # Else it may be in package.json.
    is_called_path = " " not in text and (is_script or following in ("directory", "folder"))
    is_deep = re.fullmatch(r"[\w.@-]+(?:/[\w.@-]+){2,}", text)
    is_known = re.search(r"\w/|\.\w", text) and exists(text)
    return tuple(paths_in(text, is_path=bool(is_known or (word.is_code and (is_called_path or is_deep)))))
