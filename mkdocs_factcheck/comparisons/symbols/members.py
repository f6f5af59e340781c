"""Compare a member that a page names, or a dotted path, with the modules and classes of the project."""

import ast
from collections.abc import Sequence

from mkdocs_factcheck.codebase.python.api.members import is_quoted_in, may_be_unlisted_submodule
from mkdocs_factcheck.codebase.python.api.project_api import ProjectApi, Symbol
from mkdocs_factcheck.comparisons.symbols.outcomes import MissingName, Outcomes, Place
from mkdocs_factcheck.findings import Span


def has_member(owner: Symbol, name: str, api: ProjectApi) -> bool:
    return name in api.members(owner).names


def check_member(owner: Symbol, span: Span, place: Place, outcomes: Outcomes) -> bool:
    """Return whether the owner has the member at `span`. If not, record it as missing."""
    api = outcomes.api
    name = span.text
    if has_member(owner, name, api):
        return True
    location = api.location_of(owner)
    if owner.is_function or location is None or name.startswith("__"):
        return False
    if owner.is_module:
        module = owner.definition.module
        if is_quoted_in(module, name) or may_be_unlisted_submodule(module, name, api):
            return False
        if _is_placeholder(name, owner, api):
            return False
    is_nowhere_in_code = name not in api.vocabulary.words
    is_proven = _is_proven_absent(owner, name, api)
    if is_proven or is_nowhere_in_code or owner.is_module:
        missing = MissingName(
            place,
            span,
            f"`{api.full_name(owner)}` has no `{name}`",
            api.members(owner).names,
            location,
            is_proven=is_proven,
            could_be_typo=is_nowhere_in_code,
            former_owners=owner_names(owner, api) if not is_nowhere_in_code or owner.is_class else None,
        )
        outcomes.add_missing(missing)
    return False


def check_path(start: Symbol, parts: Sequence[Span], place: Place, outcomes: Outcomes) -> Symbol | None:
    """Follow a dotted path from a symbol, and return what it leads to, as far as that is known."""
    api = outcomes.api
    current = start
    for part in parts:
        if not check_member(current, part, place, outcomes):
            return None
        is_last = part is parts[-1]
        member = api.member(current, part.text)
        # A package may export a function under the name of the submodule that defines it.
        submodule = api.submodule(current, part.text)
        following = (member or submodule) if is_last else (submodule or member)
        if is_last:
            outcomes.confirm("name", part, api.location_of(following or current))
        if following is None:
            return None
        current = following if start.is_certain else following.as_guess()
    return current


def owner_names(owner: Symbol, api: ProjectApi) -> set[str]:
    """Return the names of a module, or of a class and its bases."""
    lineage = api.definitions.lineage(owner.definition)
    return {owner.name, *(cls.node.name for cls in lineage if isinstance(cls.node, ast.ClassDef))}


def _is_placeholder(name: str, module: Symbol, api: ProjectApi) -> bool:
    """Whether the name is a placeholder for any member, like `plugin_name` or `PLUGIN` in `acme.plugin`."""
    if name == module.name.upper():
        return True
    return name.endswith(("_name", "Name")) and name not in api.vocabulary.declared


def _is_proven_absent(owner: Symbol, name: str, api: ProjectApi) -> bool:
    """Whether the owner cannot get this member dynamically, from a subclass or from an unknown base."""
    if not owner.is_certain or not api.is_in_project(owner.definition):
        return False
    if name in api.vocabulary.assigned_attributes or (owner.may_be_subclass and name in api.vocabulary.words):
        return False
    return api.members(owner).is_complete
