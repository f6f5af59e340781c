"""What the plugin adds to a site's build, and to a rebuild under `mkdocs serve` after a one-page edit.

    python benchmarks/build_cost.py path/to/mkdocs.yml [--rounds 5] [--without PLUGIN …]

The site's config is used as it is, less the named plugins, and web sources are not asked. Builds with and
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
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

Times = list[float]


def timed(work: Callable[[], object]) -> Times:
    """Seconds on the clock, and of CPU, with that of child processes."""
    clock, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return [time.perf_counter() - clock, sum(os.times()[:4]) - cpu]


def write_config(original: Path, without: list[str], options: dict[str, Any] | None) -> Path:
    from mkdocs_factcheck.config.site import load_site

    listed = (load_site(original).settings or {}).get("plugins", ["search"])
    entries = [{name: given} for name, given in listed.items()] if isinstance(listed, dict) else listed
    dropped = {*without, "factcheck"}
    plugins = [each for each in entries if dropped.isdisjoint([each] if isinstance(each, str) else each)]
    plugins += [{"factcheck": options}] if options else []
    file = original.with_name(f".benchmark-{'with' if options else 'without'}.yml")
    file.write_text(yaml.safe_dump({"INHERIT": original.name, "plugins": plugins}), encoding="utf-8")
    return file


def build(config: Path, site_dir: str) -> Times:
    command = [
        sys.executable,
        "-m",
        "mkdocs",
        "build",
        "--quiet",
        "--no-strict",
        "-f",
        config,
        "-d",
        site_dir,
    ]
    return timed(lambda: subprocess.run(command, cwd=config.parent, check=True, capture_output=True))


def rebuild(config: Path, site_dir: str) -> Times:
    command = [sys.executable, Path(__file__).resolve(), config, "--serve-into", site_dir]
    done = subprocess.run(command, cwd=config.parent, check=True, capture_output=True, text=True)
    times: Times = json.loads(done.stdout.splitlines()[-1])
    return times


def serve_twice(config_file: Path, site_dir: str) -> Times:
    """Do what `mkdocs serve` does, less the socket, and time its second build."""
    from mkdocs.commands.build import build as build_site
    from mkdocs.config import load_config

    def load() -> Any:
        return load_config(str(config_file), site_dir=site_dir, strict=False)

    logging.getLogger("mkdocs").addHandler(logging.NullHandler())
    config, url = load(), "http://127.0.0.1:8000/"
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


def compare(original: Path, without: list[str], rounds: int, scratch: str) -> None:
    def with_cache(name: str) -> Path:
        return write_config(original, without, {"offline": True, "cache_dir": f"{scratch}/{name}"})

    plain, site_dir = write_config(original, without, None), f"{scratch}/site"
    runs: dict[str, list[Times]] = {}
    try:
        for turn in map(str, range(rounds)):
            runs.setdefault("plain build", []).append(build(plain, site_dir))
            runs.setdefault("cold build", []).append(build(with_cache(turn), site_dir))
            runs.setdefault("warm build", []).append(build(with_cache(turn), site_dir))
            runs.setdefault("plain rebuild", []).append(rebuild(plain, site_dir))
            runs.setdefault("warm rebuild", []).append(rebuild(with_cache(turn), site_dir))
    finally:
        plain.unlink()
        with_cache("").unlink()
    medians = {name: [statistics.median(each) for each in zip(*runs[name], strict=True)] for name in runs}
    for name, (clock, cpu) in medians.items():
        plain_clock, plain_cpu = medians[f"plain {name.split()[1]}"]
        print(
            f"{name:14}{clock:6.2f} s ({clock / plain_clock:.3f})   CPU {cpu:6.2f} s ({cpu / plain_cpu:.3f})"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("config", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--without", nargs="*", default=[], metavar="PLUGIN")
    parser.add_argument("--serve-into", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.serve_into:
        print(json.dumps(serve_twice(given.config, given.serve_into)))
    else:
        with tempfile.TemporaryDirectory() as folder:
            compare(given.config.resolve(), given.without, given.rounds, folder)
