"""What the history rules add to `check`, beside one walk of the log.

    python benchmarks/history.py DOCS_FOLDER

The folder's repository is copied, and checked with those rules and without them.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from speed import CHECK, Run, clone, cold, configure

RULES = (
    *("release-date", "timeline", "runtime-version", "unsupported"),
    *("stale-path", "unknown-name", "list-count", "expired-promise"),
)


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root, docs = clone(folder, Path(scratch))
        off = configure(root, docs, offline=True, rules=dict.fromkeys(RULES, "ignore")).rename(
            root / "off.yml"
        )
        on = configure(root, docs, offline=True)
        runs = [Run(["git", "-C", root, "log", "--name-status", "--no-renames"])]
        runs += (run for config in (on, off) for run in (cold(CHECK, config), Run([*CHECK, "-f", config])))
        rounds = [[run.measure()[0] for run in runs] for _ in range(5)]
    log, first, second, first_without, second_without = map(statistics.median, zip(*rounds, strict=True))
    added = first - first_without
    print(f"git log takes {log:.2f} s. The rules add {added:.2f} s ({added / log:.1f}x) to a first run,")
    print(f"and {second - second_without:.2f} s to a second.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
