"""Detect the commit that wrote a statement. Its message only repeats the page, so it proves nothing."""

from mkdocs_factcheck.config.site import MARKDOWN
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.evidence.statements import DateStatement, StatementToSupport
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.history import Commit

_SHOW = ("show", "--format=", "--no-renames", "--no-textconv", "--no-ext-diff", "--diff-merges=first-parent")


def wrote_statement(commit: Commit, statement: StatementToSupport, project: Project) -> bool:
    """Return whether a commit of the project's own repository put the statement into a page.

    Returns False for a date if the commit also changed code, since it then shows when the change was made.
    """
    try:
        changed = project.repository.run_cached(*_SHOW, "--name-only", "-z", commit.id, "--").split("\0")
        changed = [path for path in changed if path.strip()]
        in_docs = [path for path in changed if _is_in_docs(path, statement, project)]
        if not in_docs or (isinstance(statement, DateStatement) and len(in_docs) < len(changed)):
            return False
        pages = [f":(glob)**/*{suffix}" for suffix in MARKDOWN]
        diff = project.repository.run_cached(*_SHOW, "--unified=0", commit.id, "--", *pages)
    except SourceError:  # A partial clone lacks the old pages. When in doubt, reject the commit.
        return True
    lines = diff.splitlines()
    added_lines = [line[1:] for line in lines if line.startswith("+") and not line.startswith("+++")]
    added_words = " ".join(added_lines).split()
    return " ".join(statement.span.text.split()) in " ".join(added_words)


def _is_in_docs(path: str, statement: StatementToSupport, project: Project) -> bool:
    """Whether a path is the statement's page, or any file in the docs folder, in case of a rename."""
    root = project.repository.root
    docs_dir = project.site.docs_dir
    if docs_dir and path.startswith(f"{relative(docs_dir, root)}/"):
        return True
    return path == relative(statement.span.file, root)
