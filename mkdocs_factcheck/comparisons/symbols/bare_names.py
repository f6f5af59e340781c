"""Compare a name that appears alone in a code span with all the names of the code."""

import builtins
import re
from collections.abc import Sequence

from mkdocs_factcheck.codebase.python.api.project_api import ProjectApi
from mkdocs_factcheck.comparisons.symbols.outcomes import MissingName, Outcomes, Place
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions.symbol_names import SymbolMention
from mkdocs_factcheck.pages import Page

_MIN_LENGTH = 6
_DEFINITION = re.compile(r"\b(?:def|class|import|as) (\w+)|\b(\w+)(?: = |:)")
_HYPHENATED = re.compile(r"[a-z]+(?:-[a-z]+)+")


def check_bare_names(page: Page, mentions: Sequence[SymbolMention], outcomes: Outcomes) -> None:
    """Confirm the names that the code uses, and record the others as missing.

    A missing name is reported only if it is a typo of a declared one, or was removed.
    """
    vocabulary = outcomes.api.vocabulary
    unknown = []
    for mention in mentions:
        name = mention.name
        if name in vocabulary.words:
            if mention.arguments is not None or (name[0].isupper() and not name.isupper()):
                _confirm(mention.parts[0], outcomes)
        elif len(name) >= _MIN_LENGTH and not name.isupper() and not hasattr(builtins, name):
            unknown.append(mention)
    if not unknown:
        return
    on_page = {mention.name for mention in mentions} & vocabulary.words
    candidates = vocabulary.declared.union(on_page, dir(builtins))
    # Two entries of a page are two things, however alike their names are.
    other_than_entries = candidates - {mention.name for mention in mentions if mention.starts_block}
    examples = "\n".join(code.text for code in page.code_blocks)
    in_examples = set(re.findall(r"\w+", examples))
    defined_by_examples = names_defined_by_examples(page)
    linked_elsewhere = {mention.name for mention in unknown if _is_beside_foreign_link(mention, outcomes)}
    for mention in unknown:
        span = mention.parts[0]
        if span.text in defined_by_examples:
            continue
        missing = MissingName(
            Place(page, span.start),
            span,
            f"the code has no `{span.text}`",
            other_than_entries if mention.starts_block else candidates,
            could_be_typo=span.text not in in_examples,
            former_owners=() if span.text in linked_elsewhere else None,
            is_bare=True,
            is_code=mention.arguments is not None,
        )
        outcomes.add_missing(missing)


def names_defined_by_examples(page: Page) -> set[str]:
    """Return the names that the page's code blocks may define, in any language."""
    return {match[1] or match[2] for code in page.code_blocks for match in _DEFINITION.finditer(code.text)}


def _is_beside_foreign_link(mention: SymbolMention, outcomes: Outcomes) -> bool:
    """Whether a link to another site is in the mention's paragraph or has its name, which may have moved."""
    page = mention.page
    links = [
        *page.links_between(mention.block.prose_start, mention.block.prose_end),
        *(link for link in page.layout.links if mention.name in link.url),
    ]
    addresses = [link.url for link in links if link.url.startswith(("http://", "https://"))]
    repo_url = outcomes.subjects.repo_url
    return any(not repo_url or not address.startswith(repo_url) for address in addresses)


def check_hyphenated_names(page: Page, outcomes: Outcomes) -> None:
    """Report `sub-title` on a page that also has `sub_title`, an attribute or a key of the code."""
    api = outcomes.api
    texts = {page.text_of(span) for span in page.layout.code_spans}
    for span in page.layout.code_spans:
        text = page.text_of(span)
        name = text.replace("-", "_")
        if not _HYPHENATED.fullmatch(text) or name not in texts:
            continue
        is_declared = name in api.vocabulary.assigned_attributes or _is_in_code(
            [f'"{name}"', f"'{name}'"], api
        )
        if not is_declared or _is_in_code([f'"{text}', f"'{text}", f"--{text}"], api):
            continue
        source = page.prose_span(span.prose_start, span.prose_end)
        block = page.block_at(source.start)
        is_side_by_side = block is not None and name in page.text_of(block)
        missing = MissingName(
            Place(page, source.start),
            source,
            f"the code has no `{text}`",
            [name],
            is_proven=is_side_by_side,
            is_bare=not is_side_by_side,
        )
        outcomes.add_missing(missing)


def _is_in_code(texts: list[str], api: ProjectApi) -> bool:
    return any(api.tree.paths_containing(text, ".py") for text in texts)


def _confirm(span: Span, outcomes: Outcomes) -> None:
    location = outcomes.api.vocabulary.first_location(span.text)
    if location:
        outcomes.confirm("name", span, location)
