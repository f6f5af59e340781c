"""Time mkdocs-factcheck beside its peers, and print ratios of medians.

    python benchmarks/speed.py DOCS_FOLDER [--runs 5] [--only check peers build web scale]

The folder is only read. Vale, lychee, docs-drift and docrot are taken from PATH; a row whose peer is
missing says so.
"""

import argparse
import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

CHECK = (sys.executable, "-m", "mkdocs_factcheck", "check")
OFFLINE = (*CHECK, "--offline")
BUILD = (sys.executable, "-m", "mkdocs", "build", "--quiet")
SOURCE_SUFFIXES = (".go", "go.mod", ".py", ".rs", ".ts", ".tsx")
VALE_RULE = (
    "extends: existence\nmessage: vague\nignorecase: true\ntokens: [many, few, several, significantly]\n"
)


@dataclass(frozen=True)
class Run:
    """A command to time. `before` runs first, each time, off the clock."""

    command: Sequence[str | Path]
    before: Callable[[], object] = lambda: None

    def measure(self) -> tuple[float, float]:
        """Seconds, and peak megabytes."""
        self.before()
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "no_proxy": "127.0.0.1"}
        with tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                self.command, stdout=subprocess.DEVNULL, stderr=errors, env=environment
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            # A checker exits 1 for findings. Anything else that fails was not doing the work that is timed.
            is_checker = "check" in self.command or "scan" in self.command
            if os.waitstatus_to_exitcode(status) not in ((0, 1) if is_checker else (0,)):
                errors.seek(0)
                sys.exit(f"{' '.join(map(str, self.command))} failed:\n{errors.read().decode()[-2000:]}")
        return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


Row = tuple[str, Run, Run | None]


def peer(command: Sequence[str | Path]) -> Run | None:
    """Another tool's run, if that tool is on PATH."""
    return Run(command) if shutil.which(command[0]) else None


def source_files(root: Path) -> list[Path]:
    names = subprocess.run(["git", "-C", root, "ls-files", "-z"], capture_output=True, text=True).stdout
    files = [root / name for name in names.split("\0") if name.endswith(SOURCE_SUFFIXES)]
    return [file for file in files if file.is_file()]


def configure(folder: Path, docs: Path, *, plugin: bool = True, **options: object) -> Path:
    """A config in `folder` for the docs, with its cache and site there too."""
    folder.mkdir(parents=True, exist_ok=True)
    settings = {
        "site_name": "Benchmark",
        "docs_dir": str(docs),
        "markdown_extensions": ["admonition"],
        "plugins": ["search", *([{"factcheck": options}] if plugin else [])],
    }
    (folder / "mkdocs.yml").write_text(json.dumps(settings))
    return folder / "mkdocs.yml"


def cold(command: Sequence[str], config: Path) -> Run:
    return Run([*command, "-f", config], lambda: shutil.rmtree(config.parent / ".cache", ignore_errors=True))


def clone(docs: Path, scratch: Path) -> tuple[Path, Path]:
    """A work tree with the history of the docs' repository, if they have one, and the docs within it."""
    found = subprocess.run(
        ["git", "-C", docs, "rev-parse", "--show-toplevel"], capture_output=True, text=True
    )
    top = Path(found.stdout.strip()) if found.returncode == 0 else docs
    if not (root := scratch / "project").exists():
        shutil.copytree(top, root if top != docs else root / "docs", symlinks=True)
        # A copy's index is stale, which would have git read every file at each run.
        subprocess.run(["git", "-C", root, "status"], capture_output=True)
    return root, root / (docs.relative_to(top) if top != docs else "docs")


def copy_pages(docs: Path, folder: Path, change: Callable[[bytes], bytes]) -> None:
    for page in docs.rglob("*.md"):
        target = folder / page.relative_to(docs)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(change(page.read_bytes()))


def check_rows(docs: Path, scratch: Path) -> Iterator[Row]:
    root, docs = clone(docs, scratch)
    config = configure(root, docs)
    (scratch / "styles/Words").mkdir(parents=True)
    (scratch / "styles/Words/Vague.yml").write_text(VALE_RULE)
    (scratch / "vale.ini").write_text("StylesPath = styles\n[*.md]\nBasedOnStyles = Words\n")
    # Vale gives up at the first page whose front matter is invalid YAML, so it gets the pages without any.
    copy_pages(docs, scratch / "prose", lambda text: re.sub(rb"(?s)\A---\s.*?\n---\s", b"", text))
    command = ["vale", "--no-exit", "--config", scratch / "vale.ini", scratch / "prose"]
    vale = peer(command)
    yield "check, empty cache / Vale", cold(OFFLINE, config), vale
    yield "check, warm cache / Vale", Run([*OFFLINE, "-f", config]), vale

    page = max(docs.rglob("index.md"), key=lambda file: file.stat().st_size)
    source = max(source_files(root), key=lambda file: file.stat().st_size if "cmd" in file.parts else 0)
    saved = {file: file.read_bytes() for file in (page, source)}

    def edit_both() -> None:
        for file in saved:
            file.write_bytes(file.read_bytes() + b"\n")

    yield "check after an edit / Vale", Run([*OFFLINE, "-f", config], edit_both), vale
    for file, content in saved.items():
        file.write_bytes(content)
    yield (
        "check --since HEAD^ / check, empty cache",
        cold((*OFFLINE, "--since", "HEAD^"), config),
        cold(OFFLINE, config),
    )


def peer_rows(docs: Path, scratch: Path) -> Iterator[Row]:
    root, docs = clone(docs, scratch)
    ours = cold(OFFLINE, configure(root, docs))
    yield "check, empty cache / docs-drift", ours, peer(["docs-drift", "scan", "--repo", root])
    yield "check, empty cache / docrot", ours, peer(["docrot", "check", "--root", root])


def build_rows(docs: Path, scratch: Path) -> Iterator[Row]:
    root, docs = clone(docs, scratch)
    config = configure(root, docs, offline=True)
    plain = Run([*BUILD, "-f", configure(scratch / "plain", docs, plugin=False)])
    yield "build, empty cache / without the plugin", cold(BUILD, config), plain
    yield "build, warm cache / without the plugin", Run([*BUILD, "-f", config]), plain


def slow_hosts(count: int) -> list[str]:
    """Start servers on loopback that answer in 100 ms, and give their URLs."""

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while await reader.readuntil(b"\r\n\r\n"):
                await asyncio.sleep(0.1)
                writer.write(
                    b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 9\r\n\r\n<p>42</p>"
                )
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    loop = asyncio.new_event_loop()
    addresses = [f"127.0.0.{number + 1}" for number in range(count)]
    servers = [loop.run_until_complete(asyncio.start_server(answer, address, 0)) for address in addresses]
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return ["http://{}:{}".format(*server.sockets[0].getsockname()) for server in servers]


def web_rows(docs: Path, scratch: Path) -> Iterator[Row]:
    urls = [f"{host}/{number}" for number, host in enumerate(slow_hosts(50) * 10)]
    facts = {f"f{number}": {"url": url, "css": "p"} for number, url in enumerate(urls)}
    config = write_site(
        scratch / "web", "".join(f"42<!-- fact: {name} -->\n\n" for name in facts), facts=facts
    )
    (baselines := config.parent / "fact-drift-baseline").mkdir()
    for name, fact in facts.items():
        baseline = {"value": "42", "source_url": fact["url"], "captured_at": "2026-01-01"}
        (baselines / f"{name}.json").write_text(json.dumps(baseline))
    subprocess.run([*CHECK, "--ci", "-f", config], check=True, stdout=subprocess.DEVNULL)
    (scratch / "urls.txt").write_text("\n".join(urls))
    lychee = peer(["lychee", "--no-progress", scratch / "urls.txt"])
    yield "500 web facts on 50 hosts / lychee", cold(CHECK, config), lychee


def write_site(folder: Path, page: str, **options: object) -> Path:
    (folder / "docs").mkdir(parents=True)
    (folder / "docs/index.md").write_text(page)
    return configure(folder, folder / "docs", **options)


def with_pages(folder: Path, docs: Path, copies: int) -> Path:
    for copy in range(copies):
        # Equal pages would be parsed only once.
        copy_pages(docs, folder / "docs" / str(copy), lambda text, copy=copy: text + b"\n\nCopy %d.\n" % copy)
    return configure(folder, folder / "docs", offline=True)


def with_code(folder: Path, docs: Path, copies: int) -> Path:
    """The docs in a repository with so many copies of their project's source files."""
    root, docs = clone(docs, folder.parent)
    copy_pages(docs, folder / "docs", lambda text: text)
    for file in source_files(root):
        for copy in range(copies):
            target = folder / f"copy{copy}" / file.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    config = configure(folder, folder / "docs", offline=True)
    git = ["git", "-C", folder, "-c", "user.name=A", "-c", "user.email=a@example.com"]
    for arguments in (["init"], ["add", "--all"], ["commit", "--message", "Copy"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    return config


def with_facts(folder: Path, count: int) -> Path:
    markers = (f"It is {n}<!-- fact: file=values.json key=v{n} -->.\n\n" for n in range(count))
    config = write_site(folder, "".join(markers))
    (folder / "values.json").write_text(json.dumps({f"v{n}": n for n in range(count)}, indent=0))
    return config


def with_commits(folder: Path, count: int) -> Path:
    """A history in which each commit replaces a file, under a page that asks about all of it."""
    page = "The project started in 2001. The repository has 7 commits. See `src/file1.py`.\n"
    config = write_site(folder, page)
    commits = (
        f"commit refs/heads/main\ncommitter A <a@example.com> {1_500_000_000 + n * 600} +0000\ndata 4\nWork\n"
        f"D src/file{n - 1}.py\nM 644 inline src/file{n}.py\ndata 1\n{n % 10}\n"
        for n in range(count)
    )
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    subprocess.run(
        ["git", "-C", folder, "fast-import", "--quiet"], input="".join(commits).encode(), check=True
    )
    subprocess.run(["git", "-C", folder, "checkout", "--quiet", "main", "--", "."], check=True)
    return config


def scale_rows(docs: Path, scratch: Path) -> Iterator[Row]:
    sites: dict[str, Callable[[Path, int], Path]] = {
        "the pages": lambda folder, times: with_pages(folder, docs, times),
        "the code": lambda folder, times: with_code(folder, docs, times),
        "500 facts": lambda folder, times: with_facts(folder, 500 * times),
        "10,000 commits": lambda folder, times: with_commits(folder, 10_000 * times),
    }
    for name, make in sites.items():
        large, usual = (cold(CHECK, make(scratch / f"{name} {times}", times)) for times in (10, 1))
        yield f"ten times {name} / the usual size", large, usual


GROUPS = {"check": check_rows, "peers": peer_rows, "build": build_rows, "web": web_rows, "scale": scale_rows}


def compare(ours: Run, theirs: Run | None, runs: int) -> str:
    """The two take turns to go first, after one round that warms the machine's own caches.

    On a shared machine, the ratio of the quickest runs is the steadier one.
    """
    sides: list[tuple[Run, list[tuple[float, float]]]] = [(run, []) for run in (ours, theirs) if run]
    for turn in range(runs + 1):
        for run, measured in sides[:: -1 if turn % 2 else 1]:
            measured.append(run.measure())
    own, *other = ([seconds for seconds, _ in measured[1:]] for _, measured in sides)
    figures = f"{median(own):6.2f} s {max(megabytes for _, megabytes in sides[0][1]):5.0f} MB"
    if not other:
        return f"{figures}  the peer is not on PATH"
    ratios = f"{median(own) / median(other[0]):6.2f}x  (quickest {min(own) / min(other[0]):.2f}x)"
    return f"{figures} {median(other[0]):6.2f} s {ratios}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for group in arguments.only:
            for name, ours, theirs in GROUPS[group](arguments.docs.resolve(), Path(scratch)):
                print(f"{name:44} {compare(ours, theirs, arguments.runs)}", flush=True)


if __name__ == "__main__":
    main()
