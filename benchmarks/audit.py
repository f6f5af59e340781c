"""Time and peak memory of `audit` for a plan of 500 items against a diff of 5,000 files.

python benchmarks/audit.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

FILES = 5_000
FUNCTIONS = 20
TASKS = 100
LINES = 300


def path(number: int) -> str:
    return f"src/package_{number // 50}/module_{number}.py"


def function(name: str) -> str:
    return (
        f"def {name}(request, limit=10):\n"
        f"    rows = load_rows(request, '{name}')\n"
        f"    kept = [row for row in rows if row.{name}_score > limit]\n"
        f"    return respond(kept, source='{name}')\n\n"
    )


def module(number: int, *, is_new: bool) -> str:
    """The branch swaps one function in each file for another."""
    names = [f"handle_{number}_{index}" for index in range(FUNCTIONS)]
    return "".join(map(function, [*names, f"fresh_{number}" if is_new else f"legacy_{number}"]))


def plan() -> tuple[str, Counter[str]]:
    """Two items for each task and one for each line, with the statuses that they should get."""
    parts, expected = ["# Plan\n"], Counter[str]()
    for task in range(TASKS):
        number, is_delivered = task * 7, task % 5 > 0
        code = function(f"fresh_{number}" if is_delivered else f"absent_{number}")
        parts.append(
            f"\n## Task {task + 1}: Work\n\n**Files:**\n- Modify: `{path(number)}`\n\n"
            f"- [ ] **Step 1: Add the handler**\n\n```python\n{code}```\n"
        )
        expected["DONE" if is_delivered else "NOT DONE"] += 2
    parts.append("\n## Checklist\n\n")
    for line in range(LINES):
        number = 1_000 + line * 11
        item, status = [
            (f"Add `fresh_{number}`", "DONE"),
            (f"Remove `legacy_{number}`", "DONE"),
            (f"Rename `legacy_{number}` to `fresh_{number}` in `{path(number)}`", "DONE"),
            (f"Add `absent_{number}`", "NOT DONE"),
            (f"Create `src/absent_{number}.py`", "NOT DONE"),
            (f"Speed up the scoring in `{path(number)}`", "UNVERIFIABLE"),
        ][line % 6]
        parts.append(f"- [ ] {item}\n")
        expected[status] += 1
    return "".join(parts), expected


def build_repository(root: Path) -> None:
    """Only commits are audited, so the files need not be checked out."""
    stream = []
    for is_new in (False, True):
        stream.append("commit refs/heads/work\ncommitter Acme <acme@example.com> 0 +0000\ndata 0\n")
        for number in range(FILES):
            text = module(number, is_new=is_new)
            stream.append(f"M 644 inline {path(number)}\ndata {len(text)}\n{text}\n")
    subprocess.run(["git", "init", "--quiet", "--initial-branch=work", root], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input="".join(stream).encode(), check=True)


def main() -> None:
    text, expected = plan()
    with tempfile.TemporaryDirectory() as folder:
        build_repository(root := Path(folder))
        (root / "plan.md").write_text(text)
        command = [
            sys.executable,
            "-m",
            "mkdocs_factcheck",
            "audit",
            "plan.md",
            "--base=HEAD~1",
            "--format=json",
        ]
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as audit:
            report = json.load(audit.stdout or sys.stdin)
            _, _, usage = os.wait4(audit.pid, 0)
        seconds = time.perf_counter() - started
    if (found := Counter(item["status"] for item in report.get("items", ()))) != expected:
        sys.exit(f"expected {dict(expected)}, and got {dict(found)}: {report['summary']}")
    megabytes = usage.ru_maxrss / (1_000_000 if sys.platform == "darwin" else 1_000)
    print(f"{found.total()} items, {FILES:,} changed files: {seconds:.1f} s", end=", ")
    print(f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB at the peak")


if __name__ == "__main__":
    main()
