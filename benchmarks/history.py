"""The processor time of the history rules on a site, beside that of one walk of its log.

    python benchmarks/history.py path/to/mkdocs.yml

Each run is a process of its own, so imports count. Loading the pages does not.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from statistics import median

from mkdocs_factcheck import engine
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.site import load_site

RULES = (
    "release_date", "timeline", "runtime_version", "unsupported",
    "stale_path", "unknown_name", "list_count", "expired_promise",
)  # fmt: skip
ROUNDS = 5


def spent() -> float:
    """By this process and by git."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def run_rules(config: str, cache_dir: str) -> float:
    site = load_site(config)
    site = replace(site, options=replace(site.options, cache_dir=cache_dir))
    with Project(site, "offline") as project:
        pages, _ = engine.load_pages(project, engine.select_files(site))
        start = spent()
        for rule in RULES:
            list(import_module(f"mkdocs_factcheck.rules.{rule}").check(project, pages))
        return spent() - start


def one_round(config: str) -> tuple[float, float, float]:
    start, log = spent(), ["git", "log", "--name-status", "--no-renames"]
    subprocess.run(log, cwd=Path(config).parent, stdout=subprocess.DEVNULL, check=True)
    walk = spent() - start
    with tempfile.TemporaryDirectory() as cache_dir:
        command = [sys.executable, __file__, config, cache_dir]
        return walk, float(subprocess.check_output(command)), float(subprocess.check_output(command))


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(run_rules(*sys.argv[1:]))
    else:
        walk, first, second = map(median, zip(*(one_round(sys.argv[1]) for _ in range(ROUNDS)), strict=True))
        print(
            f"git log {walk:.2f} s, first run {first:.2f} s ({first / walk:.1f}x), second run {second:.2f} s"
        )
