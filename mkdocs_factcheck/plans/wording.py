"""What a sentence of a plan asks for: which files, which names, and what is to happen to them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..pages.page import Sentence
from .content import keywords_of
from .model import EditClaim, FileClaim, Name, Role
from .paths import paths_in
from .verbs import VERBS, Verb, participle_of

_WORD = re.compile(
    r"\ufffc+|->|[\w.~$/*{-][\w./*{}@+'’\\-]*+(?>(?:(?<=\w)[,:][\w./*{}-]++)*)(?:\(\))?|[,;:—–→()]"
)
_IDENTIFIER = re.compile(r"--[a-z][\w-]+|[\w.]+\(\)|\w*[^\W_]_[^\W_]\w*|[a-z]{2,}(?:[A-Z][a-z0-9]+)+")
_VALUE = re.compile(r"[<>=~^]*v?\d[\d.]*|true|false|none|null", re.IGNORECASE)
_SETTING = re.compile(rf"([\w.-]+) *[:=] *[\"']?({_VALUE.pattern})[\"']?", re.IGNORECASE)
_ROUTE = re.compile(r"[\w.@-]+(?:/[\w.@-]+)+")
_BREAKS = frozenset([",", ";", ":", "—", "–", "-", "(", "and", "then", "also", "now"])
_PLACES = frozenset(["in", "into", "inside", "within", "to", "from", "under", "at", "of", "on", "→", "->"])
_TARGETS = frozenset(["to", "into", "with", "by", "as", "→", "->"])
# What follows these is a landmark or a description, and not the work itself.
_ASIDES = frozenset(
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
_TERSE = 3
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
_KINDS = ("class", "type", "interface", "struct", "component", "model", "exception", "enum")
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
    following: str = ""


@dataclass(slots=True)
class Clause:
    verb: Verb | None = None
    verb_word: str = ""
    mentions: list[Mention] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    # Those of the words that say what is to be done, and not where.
    topic: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Request:
    """What one clause asks for. Its names and keywords are to be found in `places`."""

    verb: Verb | None = None
    files: tuple[FileClaim, ...] = ()
    places: tuple[str, ...] = ()
    names: tuple[Name, ...] = ()
    keywords: tuple[str, ...] = ()
    # What a move takes out of the file that it starts from.
    departures: tuple[EditClaim, ...] = ()


def words_of(sentence: Sentence) -> Iterator[tuple[str, bool]]:
    """Each word or code span, and whether it is code."""
    text, page = sentence.text, sentence.page
    for word in _WORD.finditer(sentence.words):
        if word[0][0] == "\ufffc":
            yield text[word.start() : word.end()], True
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
    if (
        plain
        and not plain[0][1]
        and (verb := _OPENERS.get(first := plain[0][0].lower(), participle_of(first)))
    ):
        plain[0] = verb, False
    return plain


def clauses_of(sentence: Sentence, is_path: Callable[[str], bool] = lambda _text: False) -> list[Clause]:
    words = _plain_words([word for word in words_of(sentence) if 0 < len(word[0]) <= _LONGEST_WORD])
    clauses = [Clause()]
    slot, negation, may_start, is_direct = "", "", True, False
    for index, (word, is_code) in enumerate(words):
        lowered, clause = word.lower(), clauses[-1]
        following = words[index + 1][0].lower() if index + 1 < len(words) else ""
        paths = _paths(word, is_code, following, is_path) if slot not in _ASIDES else ()
        is_value = bool(_VALUE.fullmatch(word)) and clause.verb in (Verb.SET, Verb.SWAP, Verb.EDIT)
        is_named = following in _KINDS and bool(re.fullmatch(r"(?:[A-Z][a-z0-9]+){2,}", word))
        # As in "Replace md5 with bcrypt".
        is_named |= clause.verb_word == "replace" and is_direct and _is_swapped(word, slot, following, clause)
        if is_code or paths or is_named or _IDENTIFIER.fullmatch(word) or (is_value and slot in _TARGETS):
            clause.mentions.append(Mention(word, paths, slot, is_direct, bool(negation), is_code, following))
        elif may_start and lowered in VERBS and not (negation and words[index - 1][0] in (",", "and", "(")):
            clauses.append(Clause(VERBS[lowered], lowered))
            slot, negation, is_direct = "", "", True
        elif not clause.verb and not slot and clause.mentions and (done := participle_of(lowered)):
            clause.verb, clause.verb_word = VERBS[done], done
        elif lowered in _PLACES or lowered in _TARGETS or lowered in _ASIDES or lowered in _LINKS:
            # In `at the top of x.py` and `after the imports in x.py`, the last one names the place.
            slot, is_direct = lowered, True
            negation = "" if lowered in ("in", "to") and negation in _BRIEF_NEGATIONS else negation
        elif lowered not in _BREAKS and lowered not in _FILLERS:
            is_direct, negation = False, lowered if lowered in _NEGATIONS else negation
            if not negation and slot not in _ASIDES:
                clause.words.append(word)
                clause.topic += [word] if slot not in _PLACES else []
        may_start = not is_code and lowered in _BREAKS
    return [clause for clause in clauses if clause.verb or clause.mentions or clause.words]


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


def request_of(clause: Clause, *, has_place: bool, is_whole_item: bool) -> Request:
    """With `has_place`, the file to change is known, so a path may well be text to change in it."""
    verb = clause.verb
    mentions = [each for each in clause.mentions if not each.is_negated and each.slot not in _ASIDES]
    keywords = keywords_of(clause.topic) or keywords_of(clause.words)
    # With no known verb, a short item is about the files that it names.
    is_terse = is_whole_item and not has_place and len(clause.words) <= _TERSE
    objects = [each for each in mentions if each.paths and not each.slot and (verb or is_terse)]
    if not verb and objects and objects == mentions and not keywords:
        return Request(files=tuple(FileClaim("test", path) for each in objects for path in each.paths))
    placed = [each for each in mentions if each.paths and each.slot in _PLACES and each.slot != "on"]
    files = _file_claims(clause, objects, placed, has_place=has_place)
    if files and verb is not Verb.ADD:
        return Request(verb, files)
    if verb is Verb.SWAP and (objects or any(each.slot == "from" for each in placed)):
        placed = [each for each in placed if each.slot not in _TARGETS]
    sources = [path for each in placed if each.slot == "from" for path in each.paths]
    if verb is not Verb.REMOVE and clause.verb_word not in ("call", "export"):
        placed = [each for each in placed if each.slot != "from"]
    is_swapped = verb is Verb.SWAP and any(each.slot in _TARGETS and each.paths for each in mentions)
    is_text = is_swapped or (has_place and verb in (Verb.ADD, Verb.REMOVE))
    is_edited = verb is Verb.EDIT and clause.verb_word not in ("use", "import", "call")
    if files or (is_edited and objects) or not (placed or is_text):
        placed = objects
    places = tuple(path for each in placed for path in each.paths)
    taken = {*placed, *(each for each in mentions if verb is Verb.MOVE and each.paths)}
    names = tuple(
        _names(clause, [each for each in mentions if each not in taken], is_placed=bool(places) or has_place)
    )
    gone = tuple(Name(name.text, gone=True, firm=True) for name in names if name.firm and verb is Verb.MOVE)
    departures = tuple(EditClaim((source,), gone, is_placed=True) for source in sources if gone and places)
    return Request(verb, files, places, names, keywords, departures)


def _file_claims(
    clause: Clause, objects: list[Mention], placed: list[Mention], *, has_place: bool
) -> tuple[FileClaim, ...]:
    paths = [path for each in objects for path in each.paths]
    in_a_file = any(not path.endswith("/") for each in placed for path in each.paths)
    if clause.verb is Verb.MOVE or clause.verb_word in ("convert", "migrate", "port"):
        names = [each for each in clause.mentions if not each.paths and not each.slot]
        sources = paths or [path for each in placed if each.slot == "from" for path in each.paths]
        targets = [path for each in clause.mentions if each.slot in _TARGETS for path in each.paths]
        is_whole = bool(paths) or not (names or clause.words)
        is_text = any(each.slot == "in" for each in placed)
        if targets and is_whole and not is_text:
            return tuple(FileClaim("move", source, targets[0]) for source in sources)
    if has_place or not paths:
        return ()
    folder = next((path for each in placed for path in each.paths if path.endswith("/")), "")
    paths = [path if "/" in path else folder + path for path in paths]
    creates = clause.verb_word in ("create", "add", "write", "implement", "introduce", "scaffold", "generate")
    if creates and (clause.verb_word == "create" or not in_a_file):
        return tuple(FileClaim("create", path) for path in paths)
    if clause.verb is Verb.REMOVE and not in_a_file:
        return tuple(FileClaim("delete", path) for path in paths)
    if clause.verb_word == "replace" and not in_a_file:
        heirs = [path for each in clause.mentions if each.slot in ("with", "by") for path in each.paths]
        if heirs:
            return (*(FileClaim("delete", path) for path in paths), FileClaim("modify", heirs[0]))
    return ()


def _names(clause: Clause, mentions: list[Mention], *, is_placed: bool) -> Iterator[Name]:
    verb = clause.verb
    targets = [each for each in mentions if each.slot in _TARGETS]
    value = next((each.text for each in targets if _VALUE.fullmatch(each.text)), "")
    subjects = [each.text for each in mentions if not each.slot and not _VALUE.fullmatch(each.text)]
    if verb is Verb.SET and not value and subjects and targets:
        value = targets[0].text
    if value and verb in (Verb.SET, Verb.SWAP, Verb.EDIT):
        bare = [word for word in clause.words if keywords_of([word]) and not _VALUE.fullmatch(word)]
        for subject in subjects or bare[:1] or ["version"] * ("version" in clause.words):
            yield Name(subject, firm=bool(subjects), value=value.lstrip("<>=~^v"))
        return
    owner = next((each.text.removesuffix("()") for each in mentions if each.slot in ("to", "on", "in")), "")
    has_source = any(each.slot == "from" for each in mentions)
    swaps = bool(targets) and (verb is Verb.SWAP or clause.verb_word == "rename")
    for each in mentions:
        if verb is Verb.REMOVE and each.slot in ("", "for", "of", "to"):
            yield Name(each.text, gone=True, firm=not each.slot or (each.is_direct and each.is_code))
        elif swaps and each.slot == ("from" if has_source else ""):
            yield Name(each.text, gone=True, firm=clause.verb_word in ("rename", "replace") or has_source)
        elif swaps and each in targets[:1]:
            yield Name(each.text, firm=each.is_direct)
        elif verb in (Verb.SET, Verb.EDIT) and (setting := _SETTING.fullmatch(each.text)):
            yield Name(setting[1], firm=not each.slot, value=setting[2])
        elif verb is not Verb.REMOVE and not _VALUE.fullmatch(each.text):
            role = _role(clause, each)
            is_due = verb is Verb.ADD or (is_placed and (verb is Verb.MOVE or role == "use"))
            firm = is_due and not each.slot
            if not each.slot and (state := {"enable": "true", "disable": "false"}.get(clause.verb_word)):
                yield Name(each.text, value=state)
            yield Name(each.text, firm=firm, owner=owner if firm else "", role=role)


def _role(clause: Clause, mention: Mention) -> Role:
    if clause.verb_word in ("use", "call"):
        return "use"
    if clause.verb is not Verb.ADD:
        return ""
    if mention.slot:
        return "site" if mention.slot in ("on", "to", "for") else ""
    is_defined = mention.following in (*_KINDS, "function", "method", "helper")
    return "definition" if is_defined or clause.verb_word in ("implement", "define", "export") else ""
