"""A sentence of a plan, cut into clauses: each a verb, with the paths and names that it speaks of."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from mkdocs_factcheck.pages.page import Sentence
from mkdocs_factcheck.plans.kinds import TYPES, Kind, kind_of
from mkdocs_factcheck.plans.paths import paths_in
from mkdocs_factcheck.plans.verbs import VERBS, Verb, participle_of
from mkdocs_factcheck.plans.words import single_spaced

_WORD = re.compile(
    r"\ufffc+|->|[\w.~$/*{-][\w./*{}@+'’\\-]*+(?>(?:(?<=\w)[,:][\w./*{}-]++)*)(?:\(\))?|[,;:—–→()]"
)
_IDENTIFIER = re.compile(r"--[a-z][\w-]+|[\w.]+\(\)|\w*[^\W_]_[^\W_]\w*|[a-z]{2,}(?:[A-Z][a-z0-9]+)+")
VALUE = re.compile(r"[<>=~^]*v?\d[\d.]*|true|false|none|null", re.IGNORECASE)
_ROUTE = re.compile(r"[\w.@-]+(?:/[\w.@-]+)+")
_BREAKS = frozenset([",", ";", ":", "—", "–", "-", "(", "and", "then", "also", "now"])
PLACES = frozenset(["in", "into", "inside", "within", "to", "from", "under", "at", "of", "on", "→", "->"])
TARGETS = frozenset(["to", "into", "with", "by", "as", "→", "->"])
# What follows these is a landmark or a description, and not the work itself.
ASIDES = frozenset(
    ["after", "before", "near", "above", "below", "between", "beside", "alongside", "like", "per"]
)
_LINKS = frozenset(["for", "that", "which", "so", "when", "using", "via", "about", "where", "because", "("])
_NEGATIONS = frozenset(
    "not no never without don't doesn't don’t instead rather preserving keeping keep preserve leave leaving "  # noqa: SIM905
    "unchanged except if unless e.g existing".split()
)
# In "use `a` instead of `b` in `c.py`", the place is still meant.
_BRIEF_NEGATIONS = ("existing", "instead", "rather")
_FILLERS = frozenset(
    ["the", "a", "an", "new", "old", "root", "both", "entire", "whole", "file", "folder", "unused"]
)
_STOPS = _BREAKS | PLACES | TARGETS | ASIDES | _LINKS
_LONGEST_WORD = 400
_IDIOMS = {
    "get rid of": "remove",
    "stop using": "remove",
    "set up": "create",
    "turn on": "enable",
    "turn off": "disable",
    "out of": "from",
    "to use": ", use",
    "to call": ", call",
    **{f"to {verb}": ", add" for verb in ("accept", "take", "include", "expose")},
    **{f"changelog {part}": "in changelog" for part in ("entry", "note", "line")},
}
_OPENERS = {"new": "add", "split": "extract", "pull": "extract"}
# `Remove the vendor/ entry` is about a line in some file, and not about the folder.
_ABOUT_TEXT = re.compile(
    r"(?:entr(?:y|ie)|line|reference|import|exception|rule|pattern|link|mention|section|test|check|call|path)s?"
)


@dataclass(frozen=True, slots=True)
class Mention:
    """A path or a name, behind the word `slot`, or with none as the verb's own object."""

    text: str
    paths: tuple[str, ...]
    slot: str
    is_direct: bool = False
    is_negated: bool = False
    is_code: bool = False
    kind: Kind | None = None
    is_guess: bool = False


@dataclass(slots=True)
class Clause:
    verb: Verb | None = None
    verb_word: str = ""
    mentions: list[Mention] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    # Those of the words that say what is to be done, and not where.
    topic: list[str] = field(default_factory=list)


def words_of(sentence: Sentence) -> Iterator[tuple[str, bool]]:
    """Each word or code span, and whether it is code."""
    text, page = sentence.text, sentence.page
    for word in _WORD.finditer(sentence.masked_text):
        if word[0][0] == "\ufffc":
            yield single_spaced(text[word.start() : word.end()]), True
        elif "." in word[0].rstrip("."):
            # Markdown takes the underscores of a bare `__init__.py` for emphasis.
            span = sentence.span(*word.span())
            whole = "__" * page.source.endswith("__", 0, span.start) + span.text
            yield (whole if "__" in span.text else word[0]).rstrip("."), False
        else:
            yield word[0].rstrip("."), False


def _plain_words(words: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    """Each idiom gives way to the plain words that mean the same, and a leading `Added` to `add`."""
    plain: list[tuple[str, bool]] = []
    for word in words:
        plain.append(word)
        for length in (3, 2):
            if same := _IDIOMS.get(" ".join(text.lower() for text, _ in plain[-length:])):
                plain[-length:] = [(text, False) for text in same.split()]
    first = plain[0][0].lower() if plain and not plain[0][1] else ""
    if verb := _OPENERS.get(first, participle_of(first)):
        plain[0] = verb, False
    return plain


def clauses_of(sentence: Sentence, is_path: Callable[[str], bool] = lambda _text: False) -> list[Clause]:
    words = _plain_words([word for word in words_of(sentence) if 0 < len(word[0]) <= _LONGEST_WORD])
    clauses = [Clause()]
    kinds = _kinds_beside(words)
    slot, negation, may_start, is_direct = "", "", True, False
    for index, (word, is_code) in enumerate(words):
        lowered, clause = word.lower(), clauses[-1]
        following = words[index + 1][0].lower() if index + 1 < len(words) else ""
        paths = _paths(word, is_code, following, is_path) if slot not in ASIDES else ()
        is_value = bool(VALUE.fullmatch(word)) and clause.verb in (Verb.SET, Verb.SWAP, Verb.EDIT)
        is_named = kinds[index] in TYPES and bool(re.fullmatch(r"(?:[A-Z][a-z0-9]+){2,}", word))
        # As in "Replace md5 with bcrypt".
        is_named |= clause.verb_word == "replace" and is_direct and _is_swapped(word, slot, following, clause)
        if is_code or paths or is_named or _IDENTIFIER.fullmatch(word) or (is_value and slot in TARGETS):
            # In "with the `db` fixture", the thing is there already.
            kind = None if slot == "with" and words[index - 1][0] == "the" else kinds[index]
            clause.mentions.append(Mention(word, paths, slot, is_direct, bool(negation), is_code, kind))
        elif lowered == "it" and clause.verb_word == "call" and is_direct:
            clause.mentions += [each for each in clauses[-2].mentions[:1] if not each.paths]
        elif may_start and lowered in VERBS and not (negation and words[index - 1][0] in (",", "and", "(")):
            clauses.append(Clause(VERBS[lowered], lowered))
            slot, negation, is_direct = "", "", True
        elif not clause.verb and not slot and clause.mentions and (done := participle_of(lowered)):
            clause.verb, clause.verb_word = VERBS[done], done
        elif lowered in PLACES or lowered in TARGETS or lowered in ASIDES or lowered in _LINKS:
            # In `at the top of x.py` and `after the imports in x.py`, the last one names the place.
            slot, is_direct = lowered, True
            negation = "" if lowered in ("in", "to") and negation in _BRIEF_NEGATIONS else negation
        elif lowered not in _BREAKS and lowered not in _FILLERS:
            if is_direct and not slot and following in ("table", "column") and lowered not in _NEGATIONS:
                clause.mentions.append(Mention(word, (), slot, kind=kinds[index], is_guess=True))
            is_direct, negation = False, lowered if lowered in _NEGATIONS else negation
            if not negation and slot not in ASIDES:
                clause.words.append(word)
                clause.topic += [word] if slot not in PLACES else []
        may_start = not is_code and lowered in _BREAKS
    return [clause for clause in clauses if clause.verb or clause.mentions or clause.words]


def _kinds_beside(words: list[tuple[str, bool]]) -> list[Kind | None]:
    """For each word, the kind that a noun beside it gives. In "the `a` and `b` tables", both have it."""
    texts = [text.lower() if not is_code else "" for text, is_code in words]
    kinds: list[Kind | None] = []
    for is_list, run in groupby(texts, lambda text: text in ("", ",", "and")):
        start, end = len(kinds), len(kinds) + len(list(run))
        if not is_list:
            kinds += [_kind_after(texts[index + 1 : index + 3]) for index in range(start, end)]
            continue
        after = _kind_after(texts[end : end + 2]) if not texts[end - 1] else None
        before = kind_of(texts[start - 1]) if start and not texts[start] else None
        kinds += [after or before] * (end - start)
    return kinds


def _kind_after(texts: list[str]) -> Kind | None:
    """The last noun decides, as in "`users` database table" and "`retry` function call"."""
    first, second = [*texts, "", ""][:2]
    if not first or first in _STOPS:
        return None
    return kind_of(second) or (None if _ABOUT_TEXT.fullmatch(second) else kind_of(first))


def _is_swapped(word: str, slot: str, following: str, clause: Clause) -> bool:
    if not slot:
        return following == "with" and word.isalnum() and not word.isalpha()
    return slot == "with" and following in ("", "in") and not clause.words and word.isalnum()


def _paths(word: str, is_code: bool, following: str, is_path: Callable[[str], bool]) -> tuple[str, ...]:
    if _ABOUT_TEXT.fullmatch(following) and word.endswith("/"):
        return ()
    # A `lint` script may as well be a line in package.json.
    is_script = following == "script" and ("/" in word or is_path(word))
    is_sure = is_code and (following in ("directory", "folder") or is_script) and " " not in word
    is_sure |= is_code and bool(_ROUTE.fullmatch(word)) and word.count("/") > 1
    is_sure |= bool(re.search(r"\w/|\.\w", word)) and is_path(word)
    if not is_code and word.lower() in ("readme", "changelog"):
        return (word.upper(),)
    return tuple(paths_in(word, is_sure=is_sure))
