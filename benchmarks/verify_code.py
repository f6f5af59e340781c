"""Score `verify --code` on labelled documentation bugs.

    python benchmarks/verify_code.py CLONES BUGS.json [--since] [--ask-claude] [--work DIR]

CLONES has a git directory for each repository, as OWNER+NAME/repo. BUGS.json is a list of objects:

    repo          OWNER/NAME
    fix, parent   the commit that corrected the page, and its parent
    config        the site's config file, or null
    path, line    the wrong statement, at the parent
    truth         PATH:LINE of the code that decides it, or null
    drift         true if the fix also changed the code; the bug is then the new code with the old page
    decidable     only the rows with "model" are used

With no key, it measures how often the first request about the wrong statement holds the `truth` line.
--ask-claude pays for both passes on that statement. A bug is caught if it is refuted, and a refutation of
the corrected statement is a false alarm. Nothing of a repository is run.
"""

import difflib
import json
import shutil
import subprocess
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path
from statistics import median
from typing import Any

import click

from mkdocs_factcheck.claims.code_research import CodeResearch
from mkdocs_factcheck.claims.grounding import is_refuted
from mkdocs_factcheck.claims.jobs import JobRunner
from mkdocs_factcheck.claims.ledger import Ledger
from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.research import ClaimToJudge
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.claims.two_pass import TwoPassRun
from mkdocs_factcheck.config.site import Site, load_site
from mkdocs_factcheck.engine.since import Change, find_affected
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.findings import AffectedStatement
from mkdocs_factcheck.llm.passes import research_prompt
from mkdocs_factcheck.project import Project

Bug = dict[str, Any]


def git(root: Path, *arguments: str | Path, check: bool = True) -> str:
    command = ["git", *map(str, arguments)]
    return subprocess.run(command, cwd=root, check=check, capture_output=True, text=True).stdout


def check_out(clones: Path, work: Path, bug: Bug, *, fixed: bool = False) -> Path:
    """Return a work tree with the bug, or with its fix. One that an earlier run made is used again."""
    root = work / f"{bug['fix']}-{Path(bug['path']).stem}-{'fixed' if fixed else 'wrong'}"
    if root.exists():
        return root
    git(work, "clone", "--shared", "--no-checkout", clones / bug["repo"].replace("/", "+") / "repo", root)
    commit = bug["fix"] if fixed or bug.get("drift") else bug["parent"]
    git(root, "update-ref", "--no-deref", "HEAD", git(root, "rev-parse", commit).strip())
    git(root, "read-tree", "HEAD")
    git(root, "checkout-index", "--all", "--index", check=False)  # A clone may lack its largest files.
    if not fixed:
        git(root, "checkout", bug["parent"], "--", bug["path"])
    return root


def open_site(bug: Bug) -> Site:
    return load_site(bug["config"]).with_flags(offline=True, model_timeout=600)


class Trial:
    """`verify --code` on the statements at some lines of a page, with an empty ledger."""

    def __init__(self, project: Project, bug: Bug, lines: range, since: bool) -> None:
        self.ledger = Ledger(project, project.root / ".benchmark-ledger", is_scratch=True)
        shutil.rmtree(self.ledger.folder, ignore_errors=True)
        page = project.page(Path(bug["path"]).absolute())
        self.page_claims: PageClaims = self.ledger.claims_for(page)
        self.statements: list[Statement] = [
            statement
            for statement in self.page_claims.statements
            if statement.span.line < lines.stop and lines.start <= statement.span.end_line
        ]
        affected = [AffectedStatement(statement.span, ()) for statement in self.statements]
        if since:
            changes = find_affected(Change(project, bug["parent"]), [page])
            affected += [part for part in changes if part.span.line <= lines.start <= part.span.end_line]
        self.research = CodeResearch(self.ledger, affected)

    def first_request(self, wrong_words: str) -> dict[str, Any]:
        """Return the first message about the one statement that has the wrong words, taken as one claim."""
        if not self.statements:
            return {}
        plain_words = wrong_words.replace("`", "").replace("*", "")
        having_words = [statement for statement in self.statements if plain_words in statement.text]
        statement = (having_words or self.statements)[0]
        claim = self.page_claims.add(statement, statement.text, category="scientific", found_by="claude")
        question = self.research.question("research", ClaimToJudge(self.page_claims, statement, claim))
        return json.loads(research_prompt([question]))

    def is_refuted_by_claude(self) -> bool:
        jobs = JobRunner(self.ledger.project.claude.usage, None, lambda *progress: None)
        run = TwoPassRun(self.ledger, [self.page_claims], self.research, jobs, refresh=False)
        run.find_claims()
        run.judge_claims()
        self.ledger.flush()
        if run.failures:
            raise FactcheckError(next(iter(run.failures)))
        claims = [claim for statement in self.statements for claim in self.page_claims.claims_of(statement)]
        return any(map(is_refuted, claims))


def holds_truth(request: dict[str, Any], truth: str) -> bool:
    path, _, line = truth.rpartition(":")
    excerpts = [excerpt for excerpt in request.get("code", ()) if excerpt["path"] == path]
    return any(excerpt["first_line"] <= int(line) <= excerpt["last_line"] for excerpt in excerpts)


def corrected_lines(wrong_page: Path, fixed_page: Path, line: int) -> range:
    """Return the lines of the fixed page that took the place of a line. None did if it was deleted."""
    texts = [file.read_text("utf-8").split("\n") for file in (wrong_page, fixed_page)]
    for _, start, end, new_start, new_end in difflib.SequenceMatcher(None, *texts).get_opcodes():
        if start < line <= end and end - start == new_end - new_start:
            return range(line + new_start - start, line + new_start - start + 1)
        if start < line <= end:
            return range(new_start + 1, new_end + 1)
    return range(0)


def score(bug: Bug, clones: Path, work: Path, since: bool, ask_claude: bool) -> tuple[list[str], int]:
    """Return what came of a bug, and how many lines of code its first request has."""
    root = check_out(clones, work, bug)
    wrong_lines = range(bug["line"], bug["line"] + 1)
    since = since and bool(bug.get("drift"))
    outcomes = []
    with chdir(root), Project(open_site(bug), is_partial=True) as project:
        request = Trial(project, bug, wrong_lines, since).first_request(bug.get("wrong", ""))
        if bug.get("truth"):
            outcomes.append("truth sent" if holds_truth(request, bug["truth"]) else "truth not sent")
        if ask_claude:
            outcomes.append(
                "caught" if Trial(project, bug, wrong_lines, since).is_refuted_by_claude() else "missed"
            )
    if ask_claude:
        fixed_root = check_out(clones, work, bug, fixed=True)
        lines = corrected_lines(root / bug["path"], fixed_root / bug["path"], bug["line"])
        with chdir(fixed_root), Project(open_site(bug), is_partial=True) as project:
            if lines and Trial(project, bug, lines, since=False).is_refuted_by_claude():
                outcomes.append("false alarm")
    size = sum(excerpt["last_line"] - excerpt["first_line"] + 1 for excerpt in request.get("code", ()))
    return outcomes, size


@click.command(help=__doc__)
@click.argument("clones", type=click.Path(path_type=Path, exists=True, resolve_path=True))
@click.argument("bugs_file", type=click.Path(path_type=Path, exists=True))
@click.option("--since", is_flag=True, help="Give the passes the change behind a `drift` bug.")
@click.option("--ask-claude", is_flag=True, help="Run both passes, at your expense.")
@click.option("--work", type=click.Path(path_type=Path, resolve_path=True), help="Keep the work trees here.")
def main(clones: Path, bugs_file: Path, since: bool, ask_claude: bool, work: Path | None) -> None:
    bugs = [bug for bug in json.loads(bugs_file.read_text("utf-8")) if bug["decidable"] == "model"]
    counts = Counter[str]()
    sizes = []
    for bug in bugs:
        with tempfile.TemporaryDirectory() as temporary:
            folder = work or Path(temporary)
            folder.mkdir(parents=True, exist_ok=True)
            try:
                outcomes, size = score(bug, clones, folder, since, ask_claude)
                sizes.append(size)
            except FactcheckError as error:
                outcomes = ["not scored", str(error)]
        counts.update(outcomes)
        click.echo(f"{bug['repo']} {bug['fix'][:8]} {bug['path']}:{bug['line']}: {', '.join(outcomes)}")

    with_truth = sum(bool(bug.get("truth")) for bug in bugs)
    click.echo(f"The first request holds the truth line for {counts['truth sent']} of {with_truth} bugs.")
    click.echo(
        f"Its median size is {median(sizes or [0]):g} lines of code. Not scored: {counts['not scored']}."
    )
    if ask_claude:
        click.echo(f"Caught: {counts['caught']} of {len(bugs)}. False alarms: {counts['false alarm']}.")


if __name__ == "__main__":
    main()
