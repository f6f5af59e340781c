"""What one clause asks for: which files, which names, and what is to happen to them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from mkdocs_factcheck.codebase.text_search.kinds import CALL, DEFINITION, DISABLED, ENABLED, KINDS, CodeKind
from mkdocs_factcheck.plans.model import DescribedChange, FileChange, NameRole, PlannedName
from mkdocs_factcheck.plans.parse.clauses import LANDMARKS, PLACES, TARGETS, VALUE, ClauseTerm, PlanClause
from mkdocs_factcheck.plans.parse.verbs import Verb
from mkdocs_factcheck.plans.words import keywords_of

_SETTING = re.compile(rf"(?P<key>[\w.-]+) *[:=] *[\"']?(?P<value>{VALUE.pattern})[\"']?", re.IGNORECASE)
_FUNCTION_NAME = re.compile(r"(?:[A-Z]\w*\.)?\w+\(\)|test_\w+")
_MEMBER = re.compile(r"(?P<owner>[A-Z]\w*)\.\w+(?:\(.*\))?")  # Client.send(request)
_CREATING_VERBS = ("create", "add", "write", "implement", "introduce", "scaffold", "generate")
_KIND_BY_VERB = {"call": CALL, "enable": ENABLED, "disable": DISABLED}
_VALUE_BY_VERB = {"enable": "true", "disable": "false"}


@dataclass(frozen=True, slots=True)
class PlanInstruction:
    """A clause's request. `files` should gain the names and keywords; `moved_out` is what a move removes."""

    verb: Verb | None = None
    file_changes: tuple[FileChange, ...] = ()
    files: tuple[str, ...] = ()
    names: tuple[PlannedName, ...] = ()
    keywords: tuple[str, ...] = ()
    moved_out: tuple[DescribedChange, ...] = ()


def instruction_of(clause: PlanClause, *, knows_file: bool, is_whole_item: bool) -> PlanInstruction:
    """Interpret a clause. With `knows_file`, the file is already known, so a path may be text in it."""
    verb = clause.verb
    terms = [term for term in clause.terms if not term.is_negated and term.preposition not in LANDMARKS]
    keywords = keywords_of(clause.topic) or keywords_of(clause.words)
    is_terse = is_whole_item and not knows_file and len(clause.words) <= 3
    objects = [term for term in _after(terms, "") if term.paths and (verb or is_terse)]
    if not verb and objects and objects == terms and not keywords:  # The item is nothing but paths.
        return PlanInstruction(file_changes=tuple(FileChange("test", path) for path in _paths(objects)))

    places = [term for term in _after(terms, *PLACES - {"on"}) if term.paths]
    file_changes = _moves(clause, objects, places)
    if not file_changes and not knows_file:
        file_changes = _creations_or_deletions(clause, objects, places)
    if file_changes and verb is not Verb.ADD:
        return PlanInstruction(verb, file_changes)

    edited = objects if file_changes else _edited_files(clause, objects, places, knows_file=knows_file)
    name_terms = [term for term in terms if term not in edited and not (term.paths and verb is Verb.MOVE)]
    names = tuple(_names(clause, name_terms, has_file=bool(edited) or knows_file))
    required = [name.text for name in names if name.is_required]
    moved = tuple(PlannedName(text, is_removed=True, is_required=True) for text in required)
    sources = _paths(_after(places, "from")) if verb is Verb.MOVE and moved and edited else []
    moved_out = tuple(DescribedChange((source,), moved, names_its_files=True) for source in sources)
    return PlanInstruction(verb, file_changes, tuple(_paths(edited)), names, keywords, moved_out)


def _after(terms: Iterable[ClauseTerm], *prepositions: str) -> list[ClauseTerm]:
    """Return the terms that follow one of the prepositions. `""` selects the verb's direct objects."""
    return [term for term in terms if term.preposition in prepositions]


def _paths(terms: Iterable[ClauseTerm]) -> list[str]:
    return [path for term in terms for path in term.paths]


def _edited_files(
    clause: PlanClause, objects: list[ClauseTerm], places: list[ClauseTerm], *, knows_file: bool
) -> list[ClauseTerm]:
    """Return the terms that name the files to edit, as opposed to paths that are text in those files."""
    verb = clause.verb
    if verb is Verb.SWAP and (objects or _after(places, "from")):
        places = [term for term in places if term.preposition not in TARGETS]
    if verb is not Verb.REMOVE and clause.verb_word not in ("call", "export"):
        places = [term for term in places if term.preposition != "from"]
    if objects and verb is Verb.EDIT and clause.verb_word not in ("use", "import", "call"):
        return objects
    swaps_paths = verb is Verb.SWAP and _paths(_after(clause.terms, *TARGETS))
    if places or swaps_paths or (knows_file and verb in (Verb.ADD, Verb.REMOVE)):
        return places
    return objects


def _moves(clause: PlanClause, objects: list[ClauseTerm], places: list[ClauseTerm]) -> tuple[FileChange, ...]:
    if clause.verb is not Verb.MOVE and clause.verb_word not in ("convert", "migrate", "port"):
        return ()
    destinations = _paths(_after(clause.terms, *TARGETS))
    names = [term for term in _after(clause.terms, "") if not term.paths]
    moves_part_of_file = not objects and (names or clause.words)
    if not destinations or moves_part_of_file or _after(places, "in"):
        return ()
    sources = _paths(objects or _after(places, "from"))
    return tuple(FileChange("move", source, destinations[0]) for source in sources)


def _creations_or_deletions(
    clause: PlanClause, objects: list[ClauseTerm], places: list[ClauseTerm]
) -> tuple[FileChange, ...]:
    folders = [path for path in _paths(places) if path.endswith("/")]
    is_within_file = len(folders) < len(_paths(places))
    if not objects or (is_within_file and clause.verb_word != "create"):
        return ()
    folder = folders[0] if folders else ""
    paths = [path if "/" in path else folder + path for path in _paths(objects)]
    if clause.verb_word in _CREATING_VERBS:
        return tuple(FileChange("create", path) for path in paths)
    deletions = tuple(FileChange("delete", path) for path in paths)
    replacements = _paths(_after(clause.terms, "with", "by"))
    if clause.verb_word == "replace" and replacements:
        return (*deletions, FileChange("modify", replacements[0]))
    return deletions if clause.verb is Verb.REMOVE else ()


def _names(clause: PlanClause, terms: list[ClauseTerm], *, has_file: bool) -> Iterator[PlannedName]:
    verb = clause.verb
    if verb is Verb.REMOVE:
        yield from _removed_names(terms)
        return
    if verb is not Verb.ADD:
        terms = [term for term in terms if not term.is_guess]
    if assigned := _assigned_names(clause, terms):
        yield from assigned
        return
    owner = _owner(terms, may_follow_from=clause.verb_word == "call")
    targets, sources = _after(terms, *TARGETS), _after(terms, "from")
    swaps = targets and (verb is Verb.SWAP or clause.verb_word == "rename")
    for term in terms:
        setting = _SETTING.fullmatch(term.text)
        if swaps and term in (sources or _after(terms, "")):
            must_go = bool(sources) or clause.verb_word in ("rename", "replace")
            yield PlannedName(term.text, is_removed=True, is_required=must_go)
        elif swaps and term == targets[0]:
            yield PlannedName(term.text, is_required=term.is_direct)
        elif setting and verb in (Verb.SET, Verb.EDIT):
            yield PlannedName(setting["key"], is_required=not term.preposition, value=setting["value"])
        elif not VALUE.fullmatch(term.text):
            if not term.preposition and clause.verb_word in _VALUE_BY_VERB:
                yield PlannedName(term.text, value=_VALUE_BY_VERB[clause.verb_word])
            yield _added_name(clause, term, owner, has_file=has_file)


def _owner(terms: list[ClauseTerm], *, may_follow_from: bool) -> str:
    owners = _after(terms, "to", "on", "in", "from") if may_follow_from else _after(terms, "to", "on", "in")
    return owners[0].text if owners else ""


def _removed_names(terms: list[ClauseTerm]) -> Iterator[PlannedName]:
    owner = _owner(terms, may_follow_from=True).removesuffix("()")
    for term in _after(terms, "", "for", "of", "to"):
        is_required = not term.preposition or (term.is_direct and term.is_code)
        name = PlannedName(term.text, is_removed=True, is_required=is_required, owner=owner)
        yield replace(name, kind=term.kind, is_guess=term.is_guess)


def _assigned_names(clause: PlanClause, terms: list[ClauseTerm]) -> list[PlannedName]:
    """Return the names that the clause gives a value, as in "Raise `TIMEOUT` to 60"."""
    names = [term.text for term in _after(terms, "") if not VALUE.fullmatch(term.text)]
    targets = _after(terms, *TARGETS)
    values = [term for term in targets if VALUE.fullmatch(term.text)]
    takes_any_value = clause.verb is Verb.SET or (clause.verb_word == "change" and _after(terms, "from"))
    if names and takes_any_value:
        values = values or targets
    if not values or clause.verb not in (Verb.SET, Verb.SWAP, Verb.EDIT):
        return []
    value, unit = values[0].text, values[0].unit
    if VALUE.fullmatch(value):
        value = value.lstrip("<>=~^v")
    if names:
        return [PlannedName(name, is_required=True, value=value, unit=unit) for name in names]
    words = [word for word in clause.words if keywords_of([word]) and not VALUE.fullmatch(word)]
    if "version" in clause.words:
        words.append("version")
    return [PlannedName(word, value=value, unit=unit) for word in words[:1]]


def _added_name(clause: PlanClause, term: ClauseTerm, owner: str, *, has_file: bool) -> PlannedName:
    role = _role(clause, term, has_file=has_file)
    name = PlannedName(term.text, role=role, kind=_kind(clause, term, owner), is_guess=term.is_guess)
    is_moved_in = clause.verb is Verb.MOVE and has_file
    is_used_somewhere = role == "use" and (has_file or owner)
    if term.preposition or not (clause.verb is Verb.ADD or is_moved_in or is_used_somewhere):
        return name
    member = _MEMBER.fullmatch(term.text)
    if member and clause.verb is Verb.ADD and not owner.endswith("()"):
        owner = member["owner"]
    return replace(name, is_required=True, owner=owner.removesuffix("()"))


def _role(clause: PlanClause, term: ClauseTerm, *, has_file: bool) -> NameRole:
    if clause.verb_word in ("use", "call"):
        return "use"
    if clause.verb is not Verb.ADD:
        return ""
    if term.preposition:
        return "location" if term.preposition in ("on", "to", "for") else ""
    may_be_import = has_file or "import" in clause.words
    return "definition" if clause.verb_word == "export" or not may_be_import else ""


def _kind(clause: PlanClause, term: ClauseTerm, owner: str) -> CodeKind | None:
    """Return the name's kind, judging by a noun beside it, or else by the verb or the name's spelling."""
    if term.preposition:
        return term.kind if clause.verb is Verb.ADD and term.preposition == "with" else None
    if clause.verb is not Verb.ADD:
        return _KIND_BY_VERB.get(clause.verb_word)
    if term.kind:
        return term.kind
    if any(target.kind is KINDS["table"] for target in _after(clause.terms, "to")):
        return KINDS["column"]
    if clause.verb_word in ("implement", "define"):
        return None if clause.words else DEFINITION
    # "Add `flush()` to `close()`" asks for a call, not for a new function.
    is_called = owner.endswith("()") or "call" in clause.words or "calls" in clause.words
    return KINDS["function"] if _FUNCTION_NAME.fullmatch(term.text) and not is_called else None
