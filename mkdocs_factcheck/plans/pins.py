"""Pin a team's own instructions for the judge, so that a change is used only after someone reviews it."""

from __future__ import annotations

import difflib
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from mkdocs_factcheck.config.validation import validate
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import digest, read_json, read_text, write_json
from mkdocs_factcheck.findings import relative

_VERSION = 1


class _Pin(BaseModel):
    sha256: str
    # Kept to show what changed, and as lines so that a review of the pin shows it too.
    lines: list[str]


class _Pins(BaseModel):
    version: int = _VERSION
    sections: dict[str, _Pin] = {}


@dataclass(frozen=True)
class JudgingText:
    """A snapshot of a team's instructions. Line ends are normalised, so the pin also matches on Windows."""

    root: Path
    file: Path
    text: str

    @classmethod
    def read(cls, root: Path, file: Path) -> JudgingText:
        return cls(root, file, read_text(file).replace("\r\n", "\n"))

    def is_pinned(self) -> bool:
        pin = self._read_pins().get(self._name)
        return pin is not None and pin.sha256 == digest(self.text)

    def mismatch_error(self) -> FactcheckError:
        state = "differs from its pin" if self._name in self._read_pins() else "is not pinned yet"
        return FactcheckError(f"pin mismatch: {relative(self.file)} {state}; review it with `--repin`")

    def diff(self) -> list[str]:
        """Return a diff from the pinned text. A missing pin, or one with a wrong hash, counts as empty."""
        pin = self._read_pins().get(self._name)
        old = pin.lines if pin and digest("\n".join(pin.lines)) == pin.sha256 else []
        return list(difflib.unified_diff(old, self.text.split("\n"), "pinned", self._name, lineterm=""))

    def pin(self, confirmed_diff: list[str]) -> None:
        """Pin the text, provided that the file has not changed since its diff was confirmed."""
        if self.read(self.root, self.file).diff() != confirmed_diff:
            name = relative(self.file)
            raise FactcheckError(f"pin mismatch: {name} changed after its diff was shown; try again")
        pins = self._read_pins()
        pins[self._name] = _Pin(sha256=digest(self.text), lines=self.text.split("\n"))
        write_json(self._pins_file, _Pins(sections=dict(sorted(pins.items()))).model_dump())

    @property
    def _pins_file(self) -> Path:
        return self.root / "factcheck" / "audit-pins.json"

    @property
    def _name(self) -> str:
        return relative(self.file, self.root)

    def _read_pins(self) -> dict[str, _Pin]:
        if not self._pins_file.exists():
            return {}
        data, name = read_json(self._pins_file), relative(self._pins_file)
        version = data.get("version") if isinstance(data, dict) else None
        if isinstance(version, int) and version > _VERSION:
            raise FactcheckError(f"{name} is from a newer mkdocs-factcheck; upgrade this one")
        return validate(_Pins, data, name).sections
