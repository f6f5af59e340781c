"""What the code declared at earlier commits."""

from mkdocs_factcheck.codebase.history.commit_tree import CommitTree
from mkdocs_factcheck.codebase.history.lookup import DeclarationHistory, RemovedDeclaration

__all__ = ["CommitTree", "DeclarationHistory", "RemovedDeclaration"]
