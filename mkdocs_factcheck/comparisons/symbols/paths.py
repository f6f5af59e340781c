"""Compare a dotted name in prose or in a string, which may not be a symbol, with the project's API."""

from collections.abc import Sequence

from mkdocs_factcheck.codebase.python.api.project_api import ProjectApi, Symbol
from mkdocs_factcheck.comparisons.symbols.members import check_path, has_member
from mkdocs_factcheck.comparisons.symbols.outcomes import Outcomes, Place
from mkdocs_factcheck.findings import Span


def check_package_path(
    parts: Sequence[Span], is_called: bool, place: Place, outcomes: Outcomes
) -> list[Symbol]:
    """Check `package.module.name`, and return what it leads to.

    The same form names files (`acme.toml`), hosts, loggers and keys. Those are in lower case, so a missing
    part is proven wrong only in a path that is called or has a class's name in it.
    """
    api = outcomes.api
    package = api.package(parts[0].text)
    if package is None or len(parts) < 2:
        return []
    has_class_name = any(_is_class_name(part.text) for part in parts[1:])
    # `app.Model` is how Django labels a model, wherever in the package it is defined.
    is_label = len(parts) == 2 and not is_called and bool(api.vocabulary.class_locations(parts[1].text))
    if is_label and not has_member(package, parts[1].text, api):
        return []
    is_own = parts[0].text in api.distribution_names or has_member(package, parts[1].text, api)
    is_symbol = (is_called or has_class_name) and is_own
    if not is_symbol and not _could_be_symbol(package, parts, api):
        return []
    found = check_path(package if is_symbol else package.as_guess(), parts[1:], place, outcomes)
    return [found] if found else []


def check_class_path(parts: Sequence[Span], place: Place, outcomes: Outcomes) -> list[Symbol]:
    """Check `Class.member`, and return the members. Several classes may have the name."""
    api = outcomes.api
    class_name, member = parts[0].text, parts[1].text
    classes = [symbol for symbol in api.named(class_name) if symbol.is_class and _is_class_name(class_name)]
    instances = [Symbol(cls.definition, is_instance=True) for cls in classes]
    owners = [instance for instance in instances if has_member(instance, member, api)]
    if not owners and len(instances) == 1:
        # Another library, or the reader, may have a class of the same name.
        is_exported = any(_exports(package, classes[0], api) for package in api.distribution_names)
        owners = instances if is_exported or _is_compound(class_name) else [instances[0].as_guess()]
    found = [check_path(owner, parts[1:], place, outcomes) for owner in owners]
    return [symbol for symbol in found if symbol] if all(found) else []


def _could_be_symbol(package: Symbol, parts: Sequence[Span], api: ProjectApi) -> bool:
    """Whether the path exists, or has a part that the code never uses, even as a logger or a key."""
    current: Symbol | None = package
    for part in parts[1:]:
        if current is None:
            break
        if not has_member(current, part.text, api):
            return part.text not in api.vocabulary.words
        current = api.submodule(current, part.text) or api.member(current, part.text)
    return True


def _exports(package_name: str, cls: Symbol, api: ProjectApi) -> bool:
    package = api.package(package_name)
    return package is not None and has_member(package, cls.name, api)


def _is_class_name(name: str) -> bool:
    return name[0].isupper() and not name.isupper()


def _is_compound(class_name: str) -> bool:
    return sum(map(str.isupper, class_name)) > 1
