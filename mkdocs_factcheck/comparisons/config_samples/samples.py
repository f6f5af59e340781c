"""Find the part of the project's configuration that a sample shows, and compare the two."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_factcheck.codebase.model import Declaration
from mkdocs_factcheck.comparisons.config_samples.results import AbsentKey, SettingResults
from mkdocs_factcheck.comparisons.config_samples.trees import COMPOUND_NAME, AllowedKeys, SettingTrees
from mkdocs_factcheck.mentions.config_keys import SampleKey, SampleMapping, default_in_comment, read_sample
from mkdocs_factcheck.mentions.examples import Example
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.text.near_names import near_names

# A sample is the project's own if the code has this many of its keys. A compound name counts twice.
_MIN_SCORE = 3
# With this many in a file named after the project, a key that the code lacks needs no other reason.
_CERTAIN_SCORE = 8
# Added to the score if the sample's title, its table or its `kind` names the project or one of its types.
_NAMED_SCORE = 2
_ELISION = re.compile(r"(?m)^[ \t#/(\[-]*+(?:\.\.\.|…)")


class _Parent(NamedTuple):
    """An enclosing key of the sample, with the keys that the code allows beside it."""

    key: SampleKey
    beside: AllowedKeys


class _Fit(NamedTuple):
    """How well a mapping fits a scope. `absent` has each unknown key, with those allowed in its place."""

    score: int
    absent: list[tuple[str, AllowedKeys]]


def compare_sample(
    example: Example, subjects: Subjects, trees: SettingTrees, results: SettingResults
) -> None:
    """Compare a code block with the settings that it fits best, if it fits well enough to be theirs."""
    file_name = example.code.title.rpartition("/")[2].lstrip(".").partition(".")[0]
    for root in read_sample(example.code):
        own_tables = list(_tables_named_after_project(root, subjects))
        is_named = bool(own_tables or subjects.named(file_name))
        for mapping in own_tables or [root]:
            kind = _kubernetes_kind(mapping)
            root_keys = _best_fitting_keys(mapping, kind, trees)
            fit = _fit(mapping, root_keys, trees)
            typos = [name for name, allowed in fit.absent if near_names(name, allowed.by_name)]
            score = fit.score + sum(map(_weight, typos))
            if kind or is_named:
                score += _NAMED_SCORE
            unexplained = len(fit.absent) - len(typos)
            if fit.score and score >= _MIN_SCORE * max(unexplained, 1):
                is_certain = bool(kind) or (is_named and score >= _CERTAIN_SCORE * len(fit.absent))
                comparison = _SampleComparison(example, trees, results, is_certain, is_kubernetes=bool(kind))
                comparison.compare(mapping, root_keys, [])
            elif not kind:
                _add_undeclared_keys(example, mapping, trees, results, is_named=is_named)


def _add_undeclared_keys(
    example: Example, mapping: SampleMapping, trees: SettingTrees, results: SettingResults, *, is_named: bool
) -> None:
    """Record the undeclared keys of a sample that fits no scope. They may be misspelt or removed."""
    for key in mapping:
        span = example.code.span(key.start, key.start + len(key.name))
        is_distinctive = is_named or COMPOUND_NAME.search(key.name)
        if is_distinctive and not key.mappings and not trees.scopes_with(key.name) and span.text == key.name:
            allowed = trees.misspelt_keys(key.name) if is_named else AllowedKeys({})
            offset = example.code.block.start
            results.add_absent(AbsentKey(example.page, offset, span, "", allowed, is_in_own_file=is_named))
        if is_named:
            for inner in key.mappings:
                _add_undeclared_keys(example, inner, trees, results, is_named=True)


def _tables_named_after_project(root: SampleMapping, subjects: Subjects) -> Iterator[SampleMapping]:
    """Yield the project's tables within another tool's file, such as `[tool.acme]`."""
    for outer in root:
        if outer.name in ("tool", "plugins"):
            keys = [key for mapping in outer.mappings for key in mapping if subjects.named(key.name)]
            yield from (mapping for key in keys for mapping in key.mappings)


def _best_fitting_keys(mapping: SampleMapping, kind: str, trees: SettingTrees) -> AllowedKeys:
    """Return the keys of the scopes that fit the mapping best. A Kubernetes object must fit its own kind."""
    scopes = {scope for key in mapping for scope in trees.scopes_with(key.name)}
    if kind:
        named_after_kind = re.compile(rf"[:./]{re.escape(kind)}(?:/v\w+)?$")
        scopes = set(filter(named_after_kind.search, scopes))
    scores = {scope: _fit(mapping, trees.keys_in([scope]), trees).score for scope in scopes}
    best = max(scores.values(), default=0)
    return trees.keys_in(scope for scope, score in scores.items() if score == best)


def _kubernetes_kind(mapping: SampleMapping) -> str:
    """Return the `kind` of a Kubernetes object, or "" for any other mapping."""
    values = {key.name: "".join(key.values.values()) for key in mapping}
    return values.get("kind", "") if {"apiVersion", "metadata", "spec"} & values.keys() else ""


def _weight(name: str) -> int:
    return 2 if COMPOUND_NAME.search(name) else 1


def _fit(mapping: SampleMapping, allowed: AllowedKeys, trees: SettingTrees) -> _Fit:
    """Score the keys of a mapping, at every depth, that the code allows, and list those that it rules out."""
    # By path, so that the items of a list count once.
    scores: dict[str, int] = {}
    absent: dict[str, tuple[str, AllowedKeys]] = {}
    pending = [("", mapping, allowed)]
    while pending:
        parent, keys, allowed = pending.pop()
        for key in keys:
            path = f"{parent}/{key.name}"
            if key.name in allowed.by_name:
                scores[path] = _weight(key.name)
            elif allowed.rules_out(key.name):
                absent[path] = (key.name, allowed)
            if key.mappings and allowed.named(key.name):
                below = trees.keys_below(allowed.named(key.name))
                pending += [(path, inner, below) for inner in key.mappings]
    return _Fit(sum(scores.values()), list(absent.values()))


@dataclass(frozen=True)
class _SampleComparison:
    example: Example
    trees: SettingTrees
    results: SettingResults
    is_certain: bool
    is_kubernetes: bool

    def compare(self, mapping: SampleMapping, allowed: AllowedKeys, above: list[_Parent]) -> None:
        """Compare a mapping and all below it."""
        page, code = self.example.page, self.example.code
        for key in mapping:
            declarations = allowed.named(key.name)
            span = code.span(key.start, key.start + len(key.name))
            if key.name in allowed.by_name and span.text == key.name:
                self.results.confirm(span, declarations[0])
                self._compare_commented_default(key, declarations)
                for start, value in key.values.items():
                    value_span = code.span(start, start + len(value))
                    if value_span.text == value:
                        self.results.compare_value(page, code.block.start, value_span, key.name, declarations)
            elif allowed.rules_out(key.name) and span.text == key.name:
                self._report(key, mapping, allowed, above)
            if declarations:
                for inner in key.mappings:
                    self.compare(inner, self.trees.keys_below(declarations), [*above, _Parent(key, allowed)])

    def _compare_commented_default(self, key: SampleKey, declarations: list[Declaration]) -> None:
        page, code = self.example.page, self.example.code
        bounds = default_in_comment(code.text, key) if not key.mappings else None
        if bounds:
            self.results.compare_default(page, code.block.start, code.span(*bounds), key.name, declarations)

    def _report(
        self, key: SampleKey, mapping: SampleMapping, allowed: AllowedKeys, above: list[_Parent]
    ) -> None:
        page, code = self.example.page, self.example.code
        # The outermost mapping may fit only a base type, or be put together from several places.
        if not above and not self.is_kubernetes and self.trees.scopes_with(key.name):
            return
        # What the sample leaves out above the key may be its real parent.
        is_first_item = above and above[-1].key.mappings[0] is mapping
        first_key = above[-1].key if is_first_item else mapping[0]
        follows_elision = _ELISION.search(code.text, first_key.start, key.start)
        belongs = None if follows_elision else self._find_right_depth(key.name, allowed, above)
        span = code.span(key.start, key.start + len(key.name))
        parent = above[-1].key.name if above else ""
        # A declared parent and several declared siblings show whose key it is.
        siblings = sum(other.name in allowed.by_name for other in mapping)
        is_nowhere = bool(above) and siblings > 1 and not self.trees.words.has_in_any_spelling(key.name)
        is_among_declared = (self.is_certain or is_nowhere) and not follows_elision
        absent = AbsentKey(
            page, code.block.start, span, parent, allowed, belongs, is_among_declared, self.is_kubernetes
        )
        self.results.add_absent(absent)

    def _find_right_depth(
        self, name: str, allowed: AllowedKeys, above: list[_Parent]
    ) -> tuple[str, Declaration] | None:
        """Return where the code has the key, if that is one level up, or in one place one level down."""
        if above and name in above[-1].beside.by_name:
            return f"beside `{above[-1].key.name}`", above[-1].beside.by_name[name][0]
        below = {
            holder: self.trees.keys_below(group).by_name.get(name)
            for holder, group in allowed.by_name.items()
        }
        places = [(f"under `{holder}`", found[0]) for holder, found in below.items() if found]
        return places[0] if len(places) == 1 else None
