"""Measure what the rules that read git add to `check`, and compare it with one walk of the log.

    python benchmarks/history.py DOCS_FOLDER

The folder's repository is copied, and checked with those rules and without them.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from speed import CHECK, Run, clone, cold, configure

RULES = ("release-date", "timeline", "runtime-version", "stale-path", "stale-version", "unsupported")
ROUNDS = 5


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root, docs = clone(folder, Path(scratch))
        without_rules = configure(root, docs, offline=True, rules=dict.fromkeys(RULES, "ignore"))
        without_rules = without_rules.rename(root / "without-rules.yml")
        with_rules = configure(root, docs, offline=True)
        seconds = median_seconds(
            {
                "log": Run(["git", "-C", root, "log", "--name-status", "--no-renames"]),
                "cold": cold(CHECK, with_rules),
                "warm": Run([*CHECK, "-f", with_rules]),
                "cold without": cold(CHECK, without_rules),
                "warm without": Run([*CHECK, "-f", without_rules]),
            }
        )
    added_cold = seconds["cold"] - seconds["cold without"]
    added_warm = seconds["warm"] - seconds["warm without"]
    print(f"git log takes {seconds['log']:.2f} s.")
    print(f"The rules add {added_cold:.2f} s ({added_cold / seconds['log']:.1f}x) to a first run,")
    print(f"and {added_warm:.2f} s to a second.")


def median_seconds(runs: dict[str, Run]) -> dict[str, float]:
    """Time the runs in turn, so that each warm run follows its cold one."""
    times: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(ROUNDS):
        for name, run in runs.items():
            times[name].append(run.measure()[0])
    return {name: statistics.median(measured) for name, measured in times.items()}


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
