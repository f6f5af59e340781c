"""Name the line and the commit that caused a finding which is new since the base."""

import re
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from mkdocs_factcheck.engine.since.change import Change, ChangedLine
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Evidence, Finding
from mkdocs_factcheck.text.near_names import normalize_name

# Each lookup runs git. Past this many lines, findings name no commit.
_MAX_COMMIT_LOOKUPS = 50
_NAME = re.compile(r"[^\W_][\w-]*")


class _Commit(NamedTuple):
    short_id: str
    subject: str


class CauseFinder:
    """Explains the new findings of one change."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._commit_by_line: dict[ChangedLine, _Commit | None] = {}

    def explain(self, finding: Finding) -> Finding:
        """Return the finding with its cause added to its advice and its evidence."""
        evidence = list(finding.evidence)
        cause = f"this is new since {self._change.ref}"
        line = self._cited_line(finding) or self._own_line(finding) or self._removed_line(finding)
        if line:
            cause += f", with the change to {line.path}:{line.number}"
            quoted = self._change.quote(line)
            is_quoted = any(known.quote == quoted.quote for known in evidence)
            if not is_quoted and self._change.root / line.path != finding.span.file:
                evidence.append(quoted)
            commit = self._commit_of(line)
            if commit:
                if not _names_commit(finding, commit):
                    cause += f" in commit {commit.short_id}"
                evidence.append(Evidence("the commit's message", commit.subject, "change"))
        advice = f"{cause}; {finding.advice}" if finding.advice else cause
        return replace(finding, advice=advice, evidence=tuple(evidence))

    def _cited_line(self, finding: Finding) -> ChangedLine | None:
        """Return a line that the finding gives as evidence, if the change wrote it."""
        for evidence in finding.evidence:
            changed = self._change.file_at(evidence.file) if evidence.file else None
            if changed and evidence.line in changed.added_by_number:
                return changed.added_by_number[evidence.line]
        return None

    def _own_line(self, finding: Finding) -> ChangedLine | None:
        """Return the finding's line in its page, if the change wrote it."""
        changed = self._change.file_at(finding.span.file)
        return changed.added_by_number.get(finding.line) if changed else None

    def _removed_line(self, finding: Finding) -> ChangedLine | None:
        """Return a removed line of code that the finding quotes, or else one with its last name or value."""
        lines_by_text, lines_by_name = self._removed_code
        for evidence in finding.evidence:
            if evidence.quote in lines_by_text:
                return lines_by_text[evidence.quote]
        if finding.text in self._change.files:  # It is a path.
            return next(iter(self._change.files[finding.text].changed_lines), None)
        names = _NAME.findall(finding.text)
        return lines_by_name.get(normalize_name(names[-1])) if names else None

    @cached_property
    def _removed_code(self) -> tuple[dict[str, ChangedLine], dict[str, ChangedLine]]:
        """The removed lines of code by their text, and by each name in them. The first line wins."""
        lines_by_text: dict[str, ChangedLine] = {}
        lines_by_name: dict[str, ChangedLine] = {}
        for changed in self._change.code_files:
            for line in changed.changed_lines:
                if not line.is_removed:
                    continue
                lines_by_text.setdefault(line.text, line)
                for name in _NAME.findall(line.text):
                    lines_by_name.setdefault(normalize_name(name), line)
        return lines_by_text, lines_by_name

    def _commit_of(self, line: ChangedLine) -> _Commit | None:
        if line not in self._commit_by_line and len(self._commit_by_line) < _MAX_COMMIT_LOOKUPS:
            self._commit_by_line[line] = self._find_commit(line)
        return self._commit_by_line.get(line)

    def _find_commit(self, line: ChangedLine) -> _Commit | None:
        """Return the last commit that added or removed the line. For uncommitted work there is none."""
        repository = self._change.project.repository
        options = ("-1", "--no-merges", "--no-renames", "--no-textconv", "--format=%H %s")
        commits = f"{self._change.base_commit}..HEAD"
        search = f"-S{line.text[:200]}"
        try:
            log = repository.run("log", *options, search, commits, "--", f":(literal){line.path}")
        except SourceError:  # A partial clone lacks the files of the commits between.
            return None
        commit, _, subject = log.strip().partition(" ")
        return _Commit(commit[:8], subject) if commit else None


def _names_commit(finding: Finding, commit: _Commit) -> bool:
    """Whether the finding's message or evidence already has the commit's id."""
    texts = [finding.message, *(evidence.source for evidence in finding.evidence)]
    return any(commit.short_id in text for text in texts)
