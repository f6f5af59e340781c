"""Citations by an inline marker whose fact is plain text, such as `stable` or `/api`."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.facts.citations import wording
from mkdocs_factcheck.facts.citations.beside import MarkerPlace
from mkdocs_factcheck.facts.citations.citation import Citation, SourceValues, cite_wrong_text
from mkdocs_factcheck.facts.citations.regions import Stretch, TextRegion
from mkdocs_factcheck.facts.citations.runs import ItemRun, find_runs
from mkdocs_factcheck.values import find_phrase
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.values.lists import is_bracketed
from mkdocs_factcheck.values.phrases import plain_text

_REACH = 1000
# Characters that join a phrase into a longer token: `.config.yml`, `/v1/api`, `C++`, `host:8443`.
_JOINED_BEFORE = re.compile(r"(?:(?<!:/)/|[@+.*\\~])$")
_JOINED_AFTER = re.compile(r"[+#@*]|/\w|:\d")
# Words that say that what follows is not the value.
_CONTRAST = re.compile(r"(?i)\b(?:not|instead of|rather than|unlike|besides|formerly|previously) $")
_EMPHASIS_ENDINGS = ("*", "_", '"', "”", "</b>", "</em>", "</strong>")
_LAST_WORD = re.compile(r"\w(?:\S*\w)?(?=\W*$)")


def cite_text_beside(marker: MarkerPlace, source: SourceValues) -> Citation:
    """Return the citation of a plain-text fact in the marker's sentence or cell."""
    region, expected = marker.region, source.expected
    places = _places_near(marker, expected)
    followed = _followed_text(marker, places, expected)
    if followed:
        if expected.compare_text(marker.text_of(followed)).agrees:
            return Citation(region.span(*followed))
        places = [place for place in places if place.start < followed.end and followed.start < place.end]
    elif marker.followed_code:
        # In "the default is in `app.json`<marker>; `fast` skips checks", the later words do not count.
        places = [place for place in places if place.start < marker.offset]
    else:
        # A later clause does not count: "it prints YAML<marker>, and JSON is optional".
        places = [
            place for place in places if not wording.ends_clause(region.text, marker.offset, place.start)
        ]

    place = _nearest(places, marker)
    former = _nearest(_places_near(marker, source.old), marker) if source.old else None
    if former and followed and not (former.start < followed.end and followed.start < former.end):
        former = None
    # The new `Pro` does not count where it is only part of the old `Pro Plus`.
    if former and (place is None or (former != place and former.holds(*place))):
        return cite_wrong_text(region, former, expected.text)
    if place:
        return Citation(region.span(*place))
    if marker.followed_code:
        # That is most likely what it cites, but a person has to confirm it.
        return cite_wrong_text(region, marker.followed_code, expected.text).needing_confirmation()
    hint = "; to cite one value in it, pick that with `regex`" if expected.has_several_values else ""
    said = f"the page says {marker.text_of(followed)}" if followed else "the sentence or cell does not say so"
    return marker.complaint(said + hint)


def _followed_text(marker: MarkerPlace, places: list[Stretch], expected: Expected) -> Stretch | None:
    """Return the code span or word that the marker follows, if that is what the page gives as the value."""
    text = marker.region.text
    runs = find_runs(marker.region, max(marker.offset - _REACH, 0), marker.offset, [expected.text])
    choices = [run for run in runs if _has_item(run, expected.text) and len(run.items) > 1]
    code = marker.followed_code or _code_before_noun(marker)
    if code:
        # "It is `json` or `text`" names every choice.
        ends_the_choices = any(run.end == code.end and run.start < code.start for run in choices)
        return None if ends_the_choices or wording.is_aside(text, code.start) else code
    value = marker.followed_value
    if value and wording.is_stated_as_value(text, value.start):
        return Stretch(value.start, value.end)
    match = _LAST_WORD.search(text, max(marker.offset - 100, 0), marker.offset)
    if match is None:
        return None
    word = Stretch(*match.span())
    cue = wording.default_cue_start(text, word.start)
    is_subject = text.startswith((" is ", " are "), word.end)  # As in "the default format<marker> is JSON".
    if cue is not None and not is_subject and not any(cue <= place.start < word.start for place in places):
        return word
    is_another_choice = any(run.end < word.start and _has_item(run, match[0]) for run in choices)
    is_emphasized = marker.region.file.source.endswith(_EMPHASIS_ENDINGS, 0, marker.span.start)
    if (is_another_choice or is_emphasized) and not wording.is_aside(text, word.start):
        return word
    return None


def _code_before_noun(marker: MarkerPlace) -> Stretch | None:
    """Return the code span in "the `main` branch<marker>"."""
    code = marker.last_code
    return code if code and wording.is_filler_or_noun(marker.gap_after(code.end)) else None


def _has_item(run: ItemRun, item: str) -> bool:
    return plain_text(item) in map(plain_text, run.items)


def _nearest(places: list[Stretch], marker: MarkerPlace) -> Stretch | None:
    """Return the last place before the marker, or else the first one after it."""
    before = [place for place in places if place.start < marker.offset]
    if before:
        return before[-1]
    return places[0] if places else None


def _places_near(marker: MarkerPlace, expected: Expected) -> list[Stretch]:
    """Return where the source's text appears as a whole token in the marker's sentence or cell."""
    reach = _REACH + len(expected.text)
    start = max(marker.offset - reach, 0)
    places = list(_whole_tokens(marker.region, start, marker.offset + reach, expected.text))
    for code in marker.region.code_spans:
        if not start <= code.start < marker.offset + reach:
            continue
        if expected.compare_text(marker.text_of(code)).agrees:
            places.append(code)
        elif is_bracketed(marker.text_of(code)) and "," in marker.text_of(code):
            places = [place for place in places if not code.holds(*place)]
    text = marker.region.text
    stated = {place for place in places if not _CONTRAST.search(text, max(place.start - 15, 0), place.start)}
    return sorted(stated)


def _whole_tokens(region: TextRegion, start: int, end: int, phrase: str) -> Iterator[Stretch]:
    text = region.text[start:end]
    is_punctuation = not re.search(r"\w", phrase)
    for found_start, found_end in find_phrase(text, phrase):
        before, after = text[max(found_start - 5, 0) : found_start], text[found_end : found_end + 2]
        if is_punctuation:
            # Punctuation such as a comma is in most sentences, so it counts only in quotes.
            is_whole = before.endswith(('"', "'", "“", "=")) and not after[:1].isalnum()
        else:
            is_glued = before[-1:].isalnum() and before.isascii() and not phrase[0].isalnum()
            is_whole = not (is_glued or _JOINED_BEFORE.search(before) or _JOINED_AFTER.match(after))
        if is_whole and plain_text(text[found_start:found_end]) == plain_text(phrase):
            yield Stretch(start + found_start, start + found_end)
