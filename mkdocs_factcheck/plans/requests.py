"""What a clause asks for: which files, which names, and what is to happen to them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mkdocs_factcheck.plans.clauses import ASIDES, PLACES, TARGETS, VALUE, Clause, Mention
from mkdocs_factcheck.plans.kinds import CALL, DEFINITION, DISABLED, ENABLED, KINDS, Kind
from mkdocs_factcheck.plans.model import EditClaim, FileClaim, Name, Role
from mkdocs_factcheck.plans.verbs import Verb
from mkdocs_factcheck.plans.words import keywords_of

_SETTING = re.compile(rf"([\w.-]+) *[:=] *[\"']?({VALUE.pattern})[\"']?", re.IGNORECASE)
_FUNCTION = re.compile(r"(?:[A-Z]\w*\.)?\w+\(\)|test_\w+")
_KIND_BY_VERB = {"call": CALL, "enable": ENABLED, "disable": DISABLED}
_TERSE = 3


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


def request_of(clause: Clause, *, has_place: bool, is_whole_item: bool) -> Request:
    """With `has_place`, the file to change is known, so a path may well be text to change in it."""
    verb = clause.verb
    mentions = [each for each in clause.mentions if not each.is_negated and each.slot not in ASIDES]
    keywords = keywords_of(clause.topic) or keywords_of(clause.words)
    # With no known verb, a short item is about the files that it names.
    is_terse = is_whole_item and not has_place and len(clause.words) <= _TERSE
    objects = [each for each in mentions if each.paths and not each.slot and (verb or is_terse)]
    if not verb and objects and objects == mentions and not keywords:
        return Request(files=tuple(FileClaim("test", path) for each in objects for path in each.paths))
    placed = [each for each in mentions if each.paths and each.slot in PLACES and each.slot != "on"]
    files = _file_claims(clause, objects, placed, has_place=has_place)
    if files and verb is not Verb.ADD:
        return Request(verb, files)
    if verb is Verb.SWAP and (objects or any(each.slot == "from" for each in placed)):
        placed = [each for each in placed if each.slot not in TARGETS]
    sources = [path for each in placed if each.slot == "from" for path in each.paths]
    if verb is not Verb.REMOVE and clause.verb_word not in ("call", "export"):
        placed = [each for each in placed if each.slot != "from"]
    is_swapped = verb is Verb.SWAP and any(each.slot in TARGETS and each.paths for each in mentions)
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
        targets = [path for each in clause.mentions if each.slot in TARGETS for path in each.paths]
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
    if verb not in (Verb.ADD, Verb.REMOVE):
        mentions = [each for each in mentions if not each.is_guess]
    if settings := _settings(clause, mentions):
        yield from settings
        return
    targets = [each for each in mentions if each.slot in TARGETS]
    slots = ("to", "on", "in", *(["from"] if verb is Verb.REMOVE or clause.verb_word == "call" else []))
    owner = next((each.text for each in mentions if each.slot in slots), "")
    has_source = any(each.slot == "from" for each in mentions)
    swaps = bool(targets) and (verb is Verb.SWAP or clause.verb_word == "rename")
    for each in mentions:
        if verb is Verb.REMOVE:
            if each.slot in ("", "for", "of", "to"):
                firm = not each.slot or (each.is_direct and each.is_code)
                name = Name(each.text, gone=True, firm=firm, owner=owner.removesuffix("()"))
                yield replace(name, kind=each.kind, is_guess=each.is_guess)
        elif swaps and each.slot == ("from" if has_source else ""):
            yield Name(each.text, gone=True, firm=clause.verb_word in ("rename", "replace") or has_source)
        elif swaps and each in targets[:1]:
            yield Name(each.text, firm=each.is_direct)
        elif verb in (Verb.SET, Verb.EDIT) and (setting := _SETTING.fullmatch(each.text)):
            yield Name(setting[1], firm=not each.slot, value=setting[2])
        elif not VALUE.fullmatch(each.text):
            if not each.slot and (state := {"enable": "true", "disable": "false"}.get(clause.verb_word)):
                yield Name(each.text, value=state)
            yield _arriving(clause, each, owner, is_placed=is_placed)


def _settings(clause: Clause, mentions: list[Mention]) -> list[Name]:
    """The names that the clause gives a value, as in "Raise `TIMEOUT` to 60"."""
    targets = [each.text for each in mentions if each.slot in TARGETS]
    subjects = [each.text for each in mentions if not each.slot and not VALUE.fullmatch(each.text)]
    value = next(filter(VALUE.fullmatch, targets), "")
    is_changed = clause.verb_word == "change" and any(each.slot == "from" for each in mentions)
    if not value and subjects and targets and (clause.verb is Verb.SET or is_changed):
        value = targets[0]
    if not value or clause.verb not in (Verb.SET, Verb.SWAP, Verb.EDIT):
        return []
    value = value.lstrip("<>=~^v") if VALUE.fullmatch(value) else value
    plain = [word for word in clause.words if keywords_of([word]) and not VALUE.fullmatch(word)]
    plain += ["version"] if "version" in clause.words else []
    return [Name(subject, firm=bool(subjects), value=value) for subject in subjects or plain[:1]]


def _arriving(clause: Clause, mention: Mention, owner: str, *, is_placed: bool) -> Name:
    role, kind = _role(clause, mention, is_placed=is_placed), _kind(clause, mention, owner)
    is_due = clause.verb is Verb.ADD or (is_placed and clause.verb is Verb.MOVE)
    is_due |= role == "use" and (is_placed or bool(owner))
    firm = is_due and not mention.slot
    if member := re.fullmatch(r"([A-Z]\w*)\.\w+(?:\(.*\))?", mention.text):
        owner = member[1] if clause.verb is Verb.ADD and not owner.endswith("()") else owner
    owner = owner.removesuffix("()") if firm else ""
    return Name(mention.text, firm=firm, owner=owner, role=role, kind=kind, is_guess=mention.is_guess)


def _role(clause: Clause, mention: Mention, *, is_placed: bool) -> Role:
    if clause.verb_word in ("use", "call"):
        return "use"
    if clause.verb is not Verb.ADD:
        return ""
    if mention.slot:
        return "site" if mention.slot in ("on", "to", "for") else ""
    # To add a name to a given file may well be to import it there.
    is_imported = is_placed or "import" in clause.words
    return "definition" if clause.verb_word == "export" or not is_imported else ""


def _kind(clause: Clause, mention: Mention, owner: str) -> Kind | None:
    """What the name is to be: by a noun beside it, or else by the verb or its own spelling."""
    if clause.verb is not Verb.ADD:
        return None if mention.slot else _KIND_BY_VERB.get(clause.verb_word)
    if mention.slot or mention.kind:
        return mention.kind if mention.slot in ("", "with") else None
    if any(each.slot == "to" and each.kind is KINDS["table"] for each in clause.mentions):
        return KINDS["column"]
    if clause.verb_word in ("implement", "define"):
        return DEFINITION if not clause.words else None
    # To add `flush()` to `close()` is to call it.
    is_called = owner.endswith("()") or not {"call", "calls"}.isdisjoint(clause.words)
    return KINDS["function"] if _FUNCTION.fullmatch(mention.text) and not is_called else None
