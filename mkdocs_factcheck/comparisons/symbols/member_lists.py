"""Compare a list or table of members or parameters with the class or function that it is about."""

import re

from mkdocs_factcheck.codebase.python.api.project_api import ProjectApi, Symbol
from mkdocs_factcheck.comparisons.symbols.members import owner_names
from mkdocs_factcheck.comparisons.symbols.outcomes import MissingName, Outcomes, Place
from mkdocs_factcheck.comparisons.symbols.signatures import check_signature
from mkdocs_factcheck.mentions.symbol_names import MemberList, SymbolMention

# A list is about a symbol if this many of its entries, and this share of them, are the symbol's.
_MIN_KNOWN_ENTRIES = 3
_MIN_KNOWN_SHARE = 0.6
_MAX_CONTEXT_BLOCKS = 3


def check_member_list(member_list: MemberList, outcomes: Outcomes) -> None:
    """Check each entry against the class or function that is named above the list."""
    api = outcomes.api
    owners = _find_owners(member_list, api)
    if not owners:
        return
    known = _known_names(owners, api)
    for entry in member_list.entries:
        span = entry.parts[0]
        place = Place(entry.page, span.start)
        if entry.name not in known:
            _report(entry, owners, known, place, outcomes)
            continue
        outcomes.confirm("name", span, api.location_of(owners[0]))
        callees = owners if entry.name == "__init__" else [_method(owner, entry, api) for owner in owners]
        check_signature(entry, [callee for callee in callees if callee], place, outcomes)


def _find_owners(member_list: MemberList, api: ProjectApi) -> list[Symbol]:
    """Return the symbols that are named above the list, if most of its entries are theirs."""
    names = {entry.name for entry in member_list.entries}
    if len(names) < _MIN_KNOWN_ENTRIES:
        return []
    page = member_list.entries[0].page
    for block in member_list.context[:_MAX_CONTEXT_BLOCKS]:
        code = [page.text_of(span) for span in page.code_spans_between(block.prose_start, block.prose_end)]
        text = page.text_of(block) if block.kind == "heading" else " ".join(code)
        owners = [symbol for word in dict.fromkeys(re.findall(r"\w+", text)) for symbol in api.named(word)]
        owners = [owner for owner in owners if names & _known_names([owner], api)]
        known = names & _known_names(owners, api)
        if len(known) >= max(_MIN_KNOWN_ENTRIES, _MIN_KNOWN_SHARE * len(names)):
            return sorted(owners, key=lambda owner: -len(names & _known_names([owner], api)))
    return []


def _known_names(owners: list[Symbol], api: ProjectApi) -> set[str]:
    known: set[str] = set()
    for owner in owners:
        known |= api.members(owner).names
        for signature in api.signatures(owner):
            known |= signature.names
    return known


def _method(owner: Symbol, entry: SymbolMention, api: ProjectApi) -> Symbol | None:
    return api.member(Symbol(owner.definition, is_instance=True), entry.name) if owner.is_class else None


def _report(
    entry: SymbolMention, owners: list[Symbol], known: set[str], place: Place, outcomes: Outcomes
) -> None:
    api = outcomes.api
    name = entry.name
    is_closed = all(_is_closed(owner, entry, api) for owner in owners)
    is_written_as_member = entry.is_member or entry.is_definition
    is_nowhere_in_code = name not in api.vocabulary.words
    is_set_elsewhere = name in api.vocabulary.assigned_attributes
    may_be_attribute = is_set_elsewhere and not is_nowhere_in_code and not is_written_as_member
    if name.startswith("__") or may_be_attribute:
        return
    missing = MissingName(
        place,
        entry.parts[0],
        f"`{owners[0].name}` has no `{name}`",
        known,
        api.location_of(owners[0]),
        is_proven=is_closed and (is_nowhere_in_code or is_written_as_member),
        could_be_typo=is_nowhere_in_code,
        former_owners={name for owner in owners for name in owner_names(owner, api)},
    )
    outcomes.add_missing(missing)


def _is_closed(owner: Symbol, entry: SymbolMention, api: ProjectApi) -> bool:
    """Whether all the owner's members are known and, for a bare name, all its parameters too."""
    if owner.is_class and not api.members(owner).is_complete:
        return False
    if entry.is_member or entry.arguments is not None:
        return owner.is_class
    signatures = api.signatures(owner)
    if any(signature.takes_any_keyword for signature in signatures):
        return False
    return owner.is_class or bool(signatures)
