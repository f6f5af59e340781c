"""A listing of a plan, measured line by line against one file."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mkdocs_factcheck.plans.comments import without_comments
from mkdocs_factcheck.plans.content import Content
from mkdocs_factcheck.plans.ground import File
from mkdocs_factcheck.plans.tokens import Phrase, phrase_of
from mkdocs_factcheck.plans.words import WORD, lower_words

_DEFINITION = re.compile(
    r"(?>(?:(?:export|default|async|pub|public|private|static|local) )*)"
    r"(?:(?:def|function\*?|class|fn|func(?: \([^()]*+\))?|interface|struct|enum|trait|type) (\w+)"
    r"|(?:const|let|var) (\w+)|(\w+)\(\) *\{|([A-Z][A-Z\d_]++) *[:=]"
    r"|(?:await )?(?:test|it)\( *['\"`]([^'\"`]++))"
)
_COMPOUND = re.compile(r"[^\W_]_[^\W_]|[a-z][A-Z]")
_HEADING = re.compile(r"#{1,6} +(.+)")
_ELISION = re.compile(
    r"[\[(<]?(?:\.\.\.|…)(?: .*|[\])>])?|[\[(<](?:existing|rest of|keep|unchanged)\b.*|<[^<>=/ ]* [^<>=/]*>"
)


@dataclass(frozen=True, slots=True)
class Line:
    """`part` is the name of the definition or section that the line belongs to."""

    text: str
    phrase: Phrase
    part: str
    weight: int


def lines_of(texts: Sequence[str], *, as_prose: bool = True, extension: str = "") -> list[Line]:
    """The lines that say something, each once."""
    lines: dict[Phrase, Line] = {}
    part, indent = "", 1_000
    last: Phrase = ()
    for raw, kept in zip(texts, texts if as_prose else without_comments(texts, extension), strict=True):
        text = kept.strip()
        depth = len(raw) - len(raw.lstrip())
        defined = (_HEADING if as_prose else _DEFINITION).match(text)
        if defined and (depth <= indent or text.startswith(("def ", "async def "))):
            part, indent = defined[defined.lastindex or 0], min(indent, depth)
        # Lists get renumbered.
        phrase = phrase_of(re.sub(r"^(?:\d+\.|[-+]) ", "", text) if as_prose else text)
        # A lone word, as in a list of exports, is found anywhere. It counts only after the same neighbour.
        whole = last + phrase if len(phrase) == 1 and not as_prose else phrase
        is_elided = bool(_ELISION.fullmatch(text) or (raw.strip() and not phrase))
        last = () if is_elided else phrase[-1:] or last
        weight = sum(len(token) for token in whole if WORD.match(token))
        if WORD.search(text) and weight > 1 and not is_elided:
            lines.setdefault(whole, Line(text, whole, part, weight))
    return list(lines.values())


def weight_of(lines: Iterable[Line]) -> int:
    return sum(line.weight for line in lines)


@dataclass(frozen=True)
class Arrival:
    """`found` has, for each line, where the file has it now, and `had` where it had it before."""

    file: File
    now: Content
    then: Content
    found: dict[Line, list[int]]
    had: dict[Line, list[int]]

    @classmethod
    def of(cls, file: File, texts: Sequence[str], excused: set[Phrase]) -> Arrival:
        """The `excused` lines need not be there: they are old, or a later step replaces them."""
        now, then = file.now, file.then
        if not (lines := lines_of(texts, as_prose=now.is_prose, extension=now.extension)):
            now, then, lines = now.with_comments, then.with_comments, lines_of(texts)
        found = {line: now.find(line.phrase) for line in lines}
        found = {line: at for line, at in found.items() if at or phrase_of(line.text) not in excused}
        return cls(file, now, then, found, {line: then.find(line.phrase) for line in found})

    @cached_property
    def arrived(self) -> list[Line]:
        return [line for line, found in self.found.items() if len(found) > len(self.had[line])]

    @cached_property
    def missing(self) -> list[Line]:
        return [line for line, found in self.found.items() if not found and not self.had[line]]

    @cached_property
    def weight(self) -> int:
        return weight_of(self.arrived)

    @property
    def kept(self) -> int:
        """The weight of the lines that were there before, and only show where the new ones go."""
        return weight_of(self.found) - self.weight - weight_of(self.missing)

    @property
    def share(self) -> float:
        """A line that the file has several times, as tests have their set-up, says that much less."""
        arrived = sum(line.weight / len(self.found[line]) for line in self.arrived)
        return arrived / (arrived + weight_of(self.missing) or 1)

    @property
    def is_old(self) -> bool:
        """Whether all of it was there before, though some common line may have become more common."""
        return all(self.had.values()) and self.weight * 4 <= self.kept

    @property
    def line_number(self) -> int | None:
        """Where it starts, by the first line that cannot be mistaken for another."""
        for line in self.arrived:
            if len(self.found[line]) == 1:
                return self.found[line][0]
        old = set(self.then.lines)
        numbers = (number for line in self.arrived for number in self.found[line])
        return next((number for number in numbers if self.now.lines[number - 1] not in old), None)

    @property
    def rewritten(self) -> float:
        """The share of the missing lines in whose place, between two that are there, stand as many others."""
        added = self.file.added_lines
        weight, above = 0, 0
        gap: list[Line] = []
        for line, found in self.found.items():
            if not found and not self.had[line]:
                gap.append(line)
            elif len(found) == 1:
                between = bisect_left(added, (found[0], "")) - bisect_left(added, (above + 1, ""))
                weight += weight_of(gap) if len(gap) * 0.7 <= between <= len(gap) * 5 + 5 else 0
                above, gap = found[0], []
        return weight / (weight_of(self.missing) or 1)

    def echo(self, replaced: Sequence[str]) -> float:
        """The greatest share of the missing lines' own words that one stretch of new lines has.

        The words that the file lacked before weigh as much as all the others, since a line that is to
        change in one word would else be echoed by any edit.
        """
        wanted = lower_words(line.text for line in self.missing)
        words = {word for word in wanted if len(word) > 2 or word.isdigit()} - set(lower_words(replaced))
        novel = words - self.then.words
        width = 2 * (len(wanted) + sum(len(line.phrase) for line in self.arrived)) + 10
        without_novel = 1.0 if self.arrived else 0.5
        shares = (
            min(
                len(words & stretch) / len(words),
                len(novel & stretch) / len(novel) if novel else without_novel,
            )
            for stretch in self.file.ground.added_words(self.file.path).stretches_with(words, width)
        )
        return max(shares, default=0)

    def names(self) -> tuple[list[str], list[str]]:
        """The names that the listing defines: those that are new in the file, and those that it lacks."""
        arrived, missing = Counter[str](), Counter[str]()
        for weights, lines in ((arrived, self.arrived), (missing, self.missing)):
            for line in lines:
                weights[line.part] += line.weight // max(len(self.found[line]), 1)
        new, lacking = [], []
        for name in filter(None, arrived | missing):
            found = self.now.find(phrase_of(name))
            is_renamed = missing[name] * 3 <= arrived[name]
            if not is_renamed and (not found or any(map(self.now.is_stub, found[:20]))):
                lacking.append(name)
            elif found and not self.then.find(phrase_of(name)):
                new.append(name)
        return new, lacking

    @property
    def loses_a_name(self) -> bool:
        """Whether a missing line of code uses a name that the file lacks. That line may be the point."""
        used = (word for line in self.missing for word in WORD.findall(line.text) if _COMPOUND.search(word))
        return not self.now.is_prose and any(not self.now.find((word,)) for word in used)

    def is_filled(self, new: list[str]) -> bool:
        """Whether the missing lines belong to new definitions, which have about as many others instead."""
        planned, missing = (Counter(line.part for line in lines) for lines in (self.found, self.missing))
        filled = set()
        for name in new:
            extent = max(map(self.now.extent, self.now.find(phrase_of(name))[:20]))
            others = extent - (planned[name] - missing[name])
            if planned[name] > 1 and others >= missing[name] * 0.7:
                filled.add(name)
        unfilled = weight_of(line for line in self.missing if line.part not in filled)
        return bool(filled) and unfilled * 5 <= weight_of(self.found)

    def is_variable(self, name: str) -> bool:
        """Whether the name is one line's, which is more often renamed than left out."""
        lines = [line for line in self.found if line.part == name]
        return len(lines) == 1 and bool(re.match(r"[^(]*=(?!.*=>)", lines[0].text))
