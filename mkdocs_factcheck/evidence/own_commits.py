"""Tell whether a commit wrote a statement. Its message then only repeats the page, and proves nothing."""

from mkdocs_factcheck.config.site import MARKDOWN
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.evidence.statements import DateStatement, StatementToSupport
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.history import Commit

_SHOW = ("show", "--format=", "--no-renames", "--no-textconv", "--no-ext-diff", "--diff-merges=first-parent")


def wrote_statement(commit: Commit, statement: StatementToSupport, project: Project) -> bool:
    """Return whether a commit of the project's own repository put the statement into a page.

    A commit that also changed the code still dates that change.
    """
    try:
        changed = project.repository.run_cached(*_SHOW, "--name-only", "-z", commit.id, "--").split("\0")
        changed = [path for path in changed if path.strip()]
        in_docs = [path for path in changed if _is_in_docs(path, statement, project)]
        if not in_docs or (isinstance(statement, DateStatement) and len(in_docs) < len(changed)):
            return False
        pages = [f":(glob)**/*{suffix}" for suffix in MARKDOWN]
        diff = project.repository.run_cached(*_SHOW, "--unified=0", commit.id, "--", *pages)
    except SourceError:  # A partial clone lacks the old pages. What cannot be cleared is not used.
        return True
    added_lines = [
        line[1:] for line in diff.splitlines() if line.startswith("+") and not line.startswith("+++")
    ]
    return " ".join(statement.span.text.split()) in " ".join(" ".join(added_lines).split())


def _is_in_docs(path: str, statement: StatementToSupport, project: Project) -> bool:
    """Return whether a path is the statement's page, or a file of the docs, as the page may have been."""
    root = project.repository.root
    docs_dir = project.site.docs_dir
    if docs_dir and path.startswith(f"{relative(docs_dir, root)}/"):
        return True
    return path == relative(statement.span.file, root)
