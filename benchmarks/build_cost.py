"""Measure what the plugin adds to a build, and to a rebuild under `mkdocs serve` after a one-page edit.

    python benchmarks/build_cost.py path/to/mkdocs.yml [--rounds 5] [--without PLUGIN …]

The site's config is used as it is, without the named plugins, and web sources are not asked. Builds with and
without the plugin take turns, each in a new process, and the medians are compared. The page that is
edited gets its text back; still, run this on a copy.
"""

import argparse
import json
import logging
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from mkdocs.commands.build import build as build_site
from mkdocs.config import load_config


class Seconds(NamedTuple):
    """Time on the clock, and CPU time with that of child processes."""

    clock: float
    cpu: float


def cpu_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def timed(work: Callable[[], object]) -> Seconds:
    clock_start = time.perf_counter()
    cpu_start = cpu_seconds()
    work()
    return Seconds(time.perf_counter() - clock_start, cpu_seconds() - cpu_start)


def other_plugins(config: Path, without: list[str]) -> list[Any]:
    """Return the entries of the site's `plugins`, without this plugin and the named ones."""
    # A rebuild without the plugin runs this file too, and must not hold the package in its memory.
    from mkdocs_factcheck.config.site import load_site

    entries = (load_site(config).settings or {}).get("plugins", ["search"])
    if isinstance(entries, dict):
        entries = [{name: options} for name, options in entries.items()]
    kept = []
    for entry in entries:
        name = entry if isinstance(entry, str) else next(iter(entry))
        if name not in (*without, "factcheck"):
            kept.append(entry)
    return kept


def write_config(file: Path, original: Path, plugins: list[Any]) -> None:
    file.write_text(yaml.safe_dump({"INHERIT": original.name, "plugins": plugins}), encoding="utf-8")


def time_build(config: Path, site_dir: str) -> Seconds:
    arguments = ["build", "--quiet", "--no-strict", "-f", str(config), "-d", site_dir]
    command = [sys.executable, "-m", "mkdocs", *arguments]
    return timed(lambda: subprocess.run(command, cwd=config.parent, check=True, capture_output=True))


def time_rebuild(config: Path, site_dir: str) -> Seconds:
    """Run `serve_twice` in a new process."""
    command = [sys.executable, str(Path(__file__).resolve()), str(config), "--serve-into", site_dir]
    done = subprocess.run(command, cwd=config.parent, check=True, capture_output=True, text=True)
    return Seconds(*json.loads(done.stdout.splitlines()[-1]))


def serve_twice(config_file: Path, site_dir: str) -> Seconds:
    """Do what `mkdocs serve` does, without the socket, and time its second build."""

    def load() -> Any:
        return load_config(str(config_file), site_dir=site_dir, strict=False)

    logging.getLogger("mkdocs").addHandler(logging.NullHandler())
    url = "http://127.0.0.1:8000/"
    config = load()
    config.plugins.on_startup(command="serve", dirty=False)
    build_site(config, serve_url=url)
    page = min(Path(config.docs_dir).rglob("*.md"))
    saved = page.read_bytes()
    try:
        page.write_bytes(saved + f"\nEdited at {time.time()}.\n".encode())
        return timed(lambda: build_site(load(), serve_url=url))
    finally:
        page.write_bytes(saved)
        config.plugins.on_shutdown()


def measure(original: Path, without: list[str], rounds: int, scratch: str) -> dict[str, list[Seconds]]:
    """Return the times of each kind of run. Every round starts with an empty cache."""
    plugins = other_plugins(original, without)
    plain = original.with_name(".benchmark-without.yml")
    checked = original.with_name(".benchmark-with.yml")
    site_dir = f"{scratch}/site"
    runs = defaultdict(list)
    try:
        write_config(plain, original, plugins)
        for number in range(rounds):
            options = {"offline": True, "cache_dir": f"{scratch}/{number}"}
            write_config(checked, original, [*plugins, {"factcheck": options}])
            runs["plain build"].append(time_build(plain, site_dir))
            runs["cold build"].append(time_build(checked, site_dir))
            runs["warm build"].append(time_build(checked, site_dir))
            runs["plain rebuild"].append(time_rebuild(plain, site_dir))
            runs["warm rebuild"].append(time_rebuild(checked, site_dir))
    finally:
        plain.unlink(missing_ok=True)
        checked.unlink(missing_ok=True)
    return runs


def median(times: list[Seconds]) -> Seconds:
    return Seconds(statistics.median(run.clock for run in times), statistics.median(run.cpu for run in times))


def print_medians(runs: dict[str, list[Seconds]]) -> None:
    """Print each median, and its ratio to that of the same run without the plugin."""
    for name, times in runs.items():
        clock, cpu = median(times)
        plain = median(runs["plain rebuild" if name.endswith("rebuild") else "plain build"])
        print(
            f"{name:14}{clock:6.2f} s ({clock / plain.clock:.3f})   CPU {cpu:6.2f} s ({cpu / plain.cpu:.3f})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("config", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--without", nargs="*", default=[], metavar="PLUGIN")
    parser.add_argument("--serve-into", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve_into:
        print(json.dumps(serve_twice(arguments.config, arguments.serve_into)))
        return
    with tempfile.TemporaryDirectory() as scratch:
        print_medians(measure(arguments.config.resolve(), arguments.without, arguments.rounds, scratch))


if __name__ == "__main__":
    main()
