"""Python symbols that the prose names, compared with the code."""

from collections.abc import Sequence

from packaging.utils import canonicalize_name

from mkdocs_factcheck.codebase.python.api.project_api import ProjectApi
from mkdocs_factcheck.comparisons.symbols.bare_names import check_bare_names, check_hyphenated_names
from mkdocs_factcheck.comparisons.symbols.member_lists import check_member_list
from mkdocs_factcheck.comparisons.symbols.members import check_member, check_path
from mkdocs_factcheck.comparisons.symbols.outcomes import MissingName, Outcomes, Place
from mkdocs_factcheck.comparisons.symbols.paths import check_class_path, check_package_path
from mkdocs_factcheck.comparisons.symbols.signatures import check_signature
from mkdocs_factcheck.findings import Confirmation, Finding
from mkdocs_factcheck.mentions import page_kinds, symbol_names
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.mentions.symbol_names import SymbolMention
from mkdocs_factcheck.pages import Page


def compare(subjects: Subjects, pages: Sequence[Page]) -> list[Finding | Confirmation]:
    """Check the symbols in prose, API directives, extras and cross-references. Changelogs are skipped."""
    project = subjects.project
    apis = [tree.derived(ProjectApi) for tree in project.code.trees]
    api = next((api for api in apis if api.is_python_project), None)
    if api is None:
        return []
    outcomes = Outcomes(subjects, api)
    for page in pages:
        if not page_kinds.is_changelog(project, page):
            _check_prose(page, outcomes)
            _check_directives(page, outcomes)
            _check_extras(page, outcomes)
            for parts in symbol_names.find_cross_references(page):
                check_package_path(parts, False, Place(page, parts[0].start), outcomes)
    return outcomes.finish()


def _check_prose(page: Page, outcomes: Outcomes) -> None:
    project = outcomes.subjects.project
    found = symbol_names.find_symbol_mentions(page)
    mentions = [mention for mention in found if not page_kinds.describes_past(project, page, mention.block)]
    check_bare_names(page, [mention for mention in mentions if len(mention.parts) == 1], outcomes)
    check_hyphenated_names(page, outcomes)
    for mention in mentions:
        if not mention.is_member:
            _check_mention(mention, outcomes)
    for member_list in symbol_names.find_member_lists(page, mentions):
        check_member_list(member_list, outcomes)


def _check_mention(mention: SymbolMention, outcomes: Outcomes) -> None:
    api = outcomes.api
    parts = mention.parts
    place = Place(mention.page, parts[0].start)
    if len(parts) == 1:
        if not mention.arguments or mention.is_definition:
            return
        callees = [symbol.as_guess() for symbol in api.named(mention.name)]
    elif parts[0].text in api.package_names:
        callees = check_package_path(parts, mention.arguments is not None, place, outcomes)
    else:
        callees = check_class_path(parts, place, outcomes)
    check_signature(mention, callees, place, outcomes)


def _check_directives(page: Page, outcomes: Outcomes) -> None:
    for directive in symbol_names.find_api_directives(page):
        package = outcomes.api.package(directive.parts[0].text)
        if package is None:
            continue
        place = Place(page, directive.parts[0].start)
        target = check_path(package, directive.parts[1:], place, outcomes)
        for member in directive.members:
            if target and check_member(target, member, place, outcomes):
                outcomes.confirm("name", member, outcomes.api.location_of(target))


def _check_extras(page: Page, outcomes: Outcomes) -> None:
    """Check that each extra, as in `acme[yaml]`, is one that the package declares."""
    for package, extra in symbol_names.find_extras(page):
        name = canonicalize_name(package)
        declaring = [dist for dist in outcomes.api.distributions if canonicalize_name(dist.name) == name]
        if not declaring or any(distribution.extras is None for distribution in declaring):
            continue
        locations = {
            canonicalize_name(declared): distribution.location_of(declared)
            for distribution in declaring
            for declared in distribution.extras or []
        }
        if canonicalize_name(extra.text) in locations:
            outcomes.confirm("name", extra, locations[canonicalize_name(extra.text)])
        elif not extra.text.startswith(("extra", "feature")):  # A placeholder.
            problem = f"`{package}` has no extra `{extra.text}`"
            location = next(iter(locations.values()), declaring[0].location_of("name"))
            place = Place(page, extra.start)
            outcomes.add_missing(MissingName(place, extra, problem, locations, location, is_proven=True))
