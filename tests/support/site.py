"""A real MkDocs project in a real git repository."""

import json
import os
import subprocess
import textwrap
from datetime import UTC, datetime
from unittest import mock

import yaml
from click.testing import CliRunner

import mkdocs_factcheck
from mkdocs_factcheck.cli import main
from tests.support.forked import run_mkdocs

TODAY = datetime(2026, 6, 15, 12, tzinfo=UTC)


class Site:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True)
        self.git("init", "-b", "main")
        self.configure()
        self.page("# Acme\n")

    def write(self, name, content, encoding="utf-8"):
        """Write text, which is dedented, or bytes, or anything else as JSON."""
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2)
        if isinstance(content, str):
            content = textwrap.dedent(content).removeprefix("\n").encode(encoding)
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        return file

    def read(self, name="docs/index.md"):
        return (self.root / name).read_bytes().decode()

    def page(self, text):
        return self.write("docs/index.md", text)

    def configure(self, mkdocs=None, **options):
        """Write mkdocs.yml. `mkdocs` has its other settings; plugins there are listed before this one."""
        settings = {"site_name": "Acme"} | (mkdocs or {})
        settings["plugins"] = [*settings.get("plugins", []), {"factcheck": options}]
        self.write("mkdocs.yml", yaml.safe_dump(settings, sort_keys=False))

    def baseline(self, fact, value, url, **more):
        baseline = {"value": value, "source_url": url, "captured_at": "2026-05-01"} | more
        return self.write(f"fact-drift-baseline/{fact}.json", baseline)

    def git(self, *arguments, date="2026-01-05", author="Acme"):
        stamp = date if "T" in date else f"{date}T12:00:00+00:00"
        who = ["-c", f"user.name={author}", "-c", f"user.email={author.lower()}@example.com"]
        environment = os.environ | {"GIT_AUTHOR_DATE": stamp, "GIT_COMMITTER_DATE": stamp}
        command = ["git", *who, *arguments]
        done = subprocess.run(
            command, cwd=self.root, env=environment, check=True, capture_output=True, text=True
        )
        return done.stdout.strip()

    def commit(self, message="Work", date="2026-01-05", tag=None, author="Acme"):
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message, date=date, author=author)
        if tag:
            self.git("tag", "-a", tag, "-m", tag, date=date)
        return self.git("rev-parse", "HEAD")

    def check(self, *paths, **options):
        return mkdocs_factcheck.check(paths, config_file=self.root / "mkdocs.yml", **options)

    def findings(self, *rules):
        return [finding for finding in self.check().findings if not rules or finding.rule in rules]

    def statuses(self, **options):
        return {fact.id: str(fact.status) for fact in self.check(**options).facts}

    def cli(self, *arguments, typed=None, stdin=None):
        """Run the command line. With `typed`, a person at a terminal answers its prompts."""
        with mock.patch(
            "click.testing._NamedTextIOWrapper.isatty", lambda self: bool(typed) and self.mode == "r"
        ):
            return CliRunner().invoke(
                main, list(map(str, arguments)), input=typed or stdin, catch_exceptions=False
            )

    def build(self, *arguments):
        """Run a real `mkdocs build`. Its log is in `stderr`."""
        return run_mkdocs(["build", *arguments], self.root)
