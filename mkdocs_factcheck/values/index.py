"""Look up the values of a text that may agree with a source, without comparing them all."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.values.whole import Quantity, Switch, WholeValue, date_of, version_of

# The key of values such as `2.x` and `March 2026`, which agree with many others.
_OPEN = "open"


class ValueIndex:
    def __init__(self, values: Sequence[WholeValue]) -> None:
        self._values = values
        self._positions: defaultdict[Hashable, list[int]] = defaultdict(list)
        for position, value in enumerate(values):
            for key in _keys(value):
                self._positions[key].append(position)

    def candidates(self, expected: Expected) -> Sequence[WholeValue]:
        """Return, in order, a superset of the values that do not differ from the source's."""
        if expected.value is None:
            return ()
        keys = _keys(expected.value)
        if expected.compare or expected.tolerance or _OPEN in keys:
            return self._values
        positions: set[int] = set()
        for key in (*keys, _OPEN):
            positions.update(self._positions.get(key, ()))
        return [self._values[position] for position in sorted(positions)]


def _keys(value: WholeValue) -> set[Hashable]:
    """Return the value's index keys. Two values that agree share at least one."""
    keys: set[Hashable] = set()
    version = version_of(value)
    if version:
        keys.add(_OPEN if version.is_open else version.padded_parts)
    date = date_of(value)
    if date and not isinstance(value, Quantity):
        keys.add((date.year, date.month, date.day) if len(date.fields) == 3 else _OPEN)
    if isinstance(value, Quantity):
        keys.add(value.amount)
        keys.add(value.number.text.lstrip("0o"))  # A file's mode.
        keys.update(value.amount * size for size in value.sizes.values())
    if isinstance(value, Switch):
        keys.add((value.kind, value.is_on))
    return keys or {value.kind}
