"""The changes that one step asks for. Each name and code block belongs to the file that was named last."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from mkdocs_factcheck.codebase.text_search.source_text import extension
from mkdocs_factcheck.pages import Sentence
from mkdocs_factcheck.plans.model import (
    MAX_NAMES,
    CodeChange,
    DescribedChange,
    FileCategory,
    FileChange,
    PlannedChange,
    PlannedName,
)
from mkdocs_factcheck.plans.parse.clauses import clauses_of
from mkdocs_factcheck.plans.parse.instructions import PlanInstruction, instruction_of
from mkdocs_factcheck.plans.parse.snippets import PlanSnippet, changes_by_commands, purpose_after
from mkdocs_factcheck.plans.parse.steps import PlanStep
from mkdocs_factcheck.plans.parse.verbs import EDITING_VERBS, Verb
from mkdocs_factcheck.plans.paths import PROSE_EXTENSIONS, category_of, folders_of, paths_in, suffixes_of
from mkdocs_factcheck.plans.words import single_spaced, stems_of

_ABOUT_TESTS = re.compile(r"(?i:\b(?:tests?|assertions?|fixtures?|coverage|regressions?)\b)|\bRED\b")
_TEST_NAME = re.compile(r"(?:\w+ ){0,2}(?:test_|Test[A-Z])\w*(?![\w./])")  # Add test_retry
_ABOUT_DOCS = re.compile(
    r"(?i)^(?:document|describe|explain|mention)\b|\b(?:docs?|documentation|guide|notes)\b"
)
_ABOUT_COMMENT = re.compile(r"(?i)\bdoc ?string|\bcomment(?:$|[:.,]| (?:to|in|at|of|above|that|block)\b)")
_ABOUT_STUB = re.compile(r"(?i)\b(?:stub\w*|placeholder|skeleton|scaffold)")
_SIDE_NOTE = re.compile(r"(?:Run|Expected|Note)\b[^:]{0,20}:|If |Do not |Don't ")
_WRITES = re.compile(r"(?i)\b(?:add|append|insert|replace|with|to|write|change|update|new|create)\b")
_FILE_AS_LABEL = re.compile(r"[^ :]+(?: \([^()]*\))?(?::| [—–-] )")  # `cli.py` (new): …
_MAX_FILES = 50


@dataclass(frozen=True)
class TaskContext:
    """What a step takes from its task: the files that the task lists or deletes, and its heading."""

    files: tuple[str, ...]
    deleted: tuple[str, ...]
    heading: PlanStep | None
    exists: Callable[[str], bool]

    @cached_property
    def _by_short_name(self) -> dict[str, list[str]]:
        """The listed files, keyed by each suffix of their path. `README.md` is also under `README`."""
        files = defaultdict(list)
        for file in self.files:
            for name in {*suffixes_of(file), file.rpartition(".")[0]}:
                files[name].append(file)
        return dict(files) | {file.rstrip("/"): [file] for file in self.files}

    def lists(self, path: str) -> bool:
        return self._by_short_name.get(path.rstrip("/")) == [path]

    def resolve(self, paths: Sequence[str], *, keep_unlisted: bool = False) -> tuple[str, ...]:
        """Expand short paths to the listed ones. If the task lists files, other paths are dropped."""
        resolved: list[str] = []
        for path in paths:
            listed = self._by_short_name.get(path.rstrip("/"), [])
            if path.startswith("/"):
                listed = list(filter(self.lists, suffixes_of(path)))[:1]
            if len(listed) == 1:
                resolved += listed
            elif not listed and (keep_unlisted or not self.files or any(map(self.lists, folders_of(path)))):
                resolved.append(path)
        return tuple(dict.fromkeys(resolved))


@dataclass
class _Description:
    """What a step's prose says about one file or group of files."""

    files: tuple[str, ...] = ()
    names: list[PlannedName] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    is_removal: bool = False


def changes_of(step: PlanStep, task: TaskContext, listed_file: str = "") -> tuple[PlannedChange, ...]:
    """Return a step's changes. With `listed_file`, the step is a line in a list and describes that file."""
    return _ChangeReader(step, task, listed_file).read()


class _ChangeReader:
    def __init__(self, step: PlanStep, task: TaskContext, listed_file: str) -> None:
        self._step = step
        self._task = task
        self._is_file_line = bool(listed_file)
        self._changes: list[PlannedChange] = []
        self._descriptions = [_Description((listed_file,) if listed_file else ())]
        self._last_sentence = ""
        self._old_lines: tuple[str, ...] = ()

    def read(self) -> tuple[PlannedChange, ...]:
        step = self._step
        for index, sentence in enumerate(step.head_sentences):
            self._read_sentence(sentence, is_title=index == 0)
        for block in step.body:
            if block.kind == "code":
                self._read_snippet(PlanSnippet.read(step.page, block))
            else:
                for sentence in step.page.sentences_in(block):
                    self._read_sentence(sentence, is_title=False)
        return tuple(dict.fromkeys([*self._changes, *self._described_changes()]))

    def _read_snippet(self, snippet: PlanSnippet) -> None:
        introduction, replaced = self._last_sentence, self._old_lines
        purpose = purpose_after(introduction)
        self._last_sentence = ""
        self._old_lines = snippet.lines if purpose == "old" else ()
        if introduction.startswith("If "):
            return
        named = self._descriptions[-1].files
        if snippet.file:
            named = self._task.resolve([snippet.file], keep_unlisted=True)
        files = named or self._inherited_files
        if not named and self._category == "tests" and "tests" not in map(category_of, files):
            files = ()
        if snippet.is_commands:
            by_commands = list(changes_by_commands(snippet))
            self._changes += by_commands
            if by_commands or not (replaced or _is_shell_to_write(snippet, named, files, introduction)):
                return

        words = f"{self._step.masked_title}. {introduction}"
        if snippet.language in ("diff", "patch"):
            change = CodeChange(snippet.marked_lines("+"), snippet.marked_lines("-"), files)
        elif purpose == "removed":
            change = CodeChange((), snippet.lines, files)
        elif purpose == "new" and (files or replaced or snippet.language not in ("", "text", "mermaid")):
            change = CodeChange(snippet.lines, replaced, files, is_prose=snippet.language in PROSE_EXTENSIONS)
        else:
            return
        is_comment = snippet.is_sentences or bool(_ABOUT_COMMENT.search(words))
        change = replace(change, is_comment=is_comment, is_stub=bool(_ABOUT_STUB.search(words)))
        is_only_block = sum(block.kind == "code" for block in self._step.body) == (2 if replaced else 1)
        if len(named) > 1 and is_only_block and " and " in words:
            self._changes += [replace(change, files=(file,)) for file in named]
        else:
            self._changes.append(change)

    def _read_sentence(self, sentence: Sentence, *, is_title: bool) -> None:
        self._last_sentence = single_spaced(sentence.masked_text)
        if not is_title and _SIDE_NOTE.match(self._last_sentence):
            return
        clauses = clauses_of(sentence, self._task.exists)
        has_editing_verb = any(clause.verb in EDITING_VERBS for clause in clauses)
        edits = has_editing_verb or self._last_sentence.startswith("In ")
        is_whole_item = is_title and len(clauses) == 1
        knows_file = self._is_file_line
        for clause in clauses:
            instruction = instruction_of(clause, knows_file=knows_file, is_whole_item=is_whole_item)
            if instruction.verb in (Verb.RUN, Verb.OPERATE):
                continue
            self._changes += instruction.moved_out
            for change in instruction.file_changes:
                if is_title or "/" in change.path or self._task.resolve(change.files):
                    full_paths = self._task.resolve([change.path]) or (change.path,)
                    self._changes.append(replace(change, path=full_paths[0]))
            files = self._files_of(instruction, is_title=is_title, edits=edits)
            knows_file |= bool(files) and not instruction.file_changes
            self._describe(instruction, files, is_title=is_title)

    def _files_of(self, instruction: PlanInstruction, *, is_title: bool, edits: bool) -> tuple[str, ...]:
        task = self._task
        if self._is_file_line:
            return ()
        if instruction.files and (edits or task.files or is_title):
            are_full_paths = all("/" in file for file in instruction.files)
            return task.resolve(instruction.files, keep_unlisted=edits and (is_title or are_full_paths))
        if not instruction.verb and instruction.names and _FILE_AS_LABEL.match(self._last_sentence):
            label = instruction.names[0].text  # As in "`cli.py`: add a flag".
            return task.resolve(paths_in(label, is_path=task.exists(label)))
        return ()

    def _describe(self, instruction: PlanInstruction, files: tuple[str, ...], *, is_title: bool) -> None:
        """Add a clause to its files' description. Keywords come from the naming clause or the title."""
        description = self._descriptions[-1]
        if files and not description.files:
            description.files = files
            if instruction.keywords and not is_title:
                description.keywords = []
        elif files and files != description.files:
            description = _Description(files)
            self._descriptions.append(description)
        if instruction.verb is Verb.LOOK and self._category != "tests":
            return
        description.names += instruction.names
        is_removal = instruction.verb is Verb.REMOVE
        if not description.keywords and (instruction.verb or files or (is_title and description.files)):
            description.keywords = list(instruction.keywords)
            description.is_removal = is_removal
        elif is_title and instruction.verb and is_removal == description.is_removal:
            description.keywords += instruction.keywords

    @cached_property
    def _category(self) -> FileCategory:
        title = self._step.masked_title
        is_about_tests = _ABOUT_TESTS.search(title.partition(" to ")[0]) or _TEST_NAME.match(self._step.title)
        if is_about_tests and not re.search(r"(?i)\b(?:pass|green)\b", title):
            return "tests"
        return "docs" if _ABOUT_DOCS.search(title) and not _ABOUT_COMMENT.search(title) else "code"

    @cached_property
    def _inherited_files(self) -> tuple[str, ...]:
        """The files of a step that names none: those that its parent or heading names, or its task lists."""
        task = self._task
        for outer in (self._step.parent, None if task.files else task.heading):
            if outer and outer is not self._step and (named := task.resolve(outer.title_paths[:_MAX_FILES])):
                return named
        return task.files[:_MAX_FILES]

    def _described_changes(self) -> Iterator[PlannedChange]:
        is_comment = bool(_ABOUT_COMMENT.search(self._step.masked_title))
        for description in self._descriptions:
            names = _without_file_names(description.names, description.files)
            keywords = tuple(dict.fromkeys(description.keywords))
            if not self._adds_information(description.files, names, keywords):
                continue
            if description.is_removal and keywords and not names and not description.files:
                # As in "Remove the old throttle", in a task that deletes `throttle.ts`.
                stems = stems_of(" ".join(keywords))
                deleted = [path for path in self._task.deleted if stems <= stems_of(path)]
                if deleted:
                    yield from (FileChange("delete", path) for path in deleted)
                    continue
            change = DescribedChange(
                (), names, keywords, self._category, description.is_removal, is_comment=is_comment
            )
            if description.files and len(names) <= MAX_NAMES:
                for file in description.files:
                    yield replace(change, files=(file,), names_its_files=not self._is_file_line)
            else:
                yield replace(change, files=self._default_files)

    def _adds_information(
        self, files: tuple[str, ...], names: Sequence[PlannedName], keywords: Sequence[str]
    ) -> bool:
        """Whether a description says more than the step's code blocks and file changes do."""
        requires_name = any(name.is_required for name in names)
        code = [change for change in self._changes if isinstance(change, CodeChange)]
        if code:
            has_own_code = any(file in change.files for change in code for file in files)
            return bool(files) and requires_name and not has_own_code
        whole_files = {change.path for change in self._changes if isinstance(change, FileChange)}
        if self._is_file_line or (whole_files and whole_files.issuperset(files)):
            return requires_name or bool(files and (names or keywords))
        return True

    @property
    def _default_files(self) -> tuple[str, ...]:
        """The inherited test files for a step about tests; otherwise the other inherited files."""
        tests = tuple(file for file in self._inherited_files if category_of(file) == "tests")
        if self._category == "tests":
            return tests
        return tuple(file for file in self._inherited_files if file not in tests) or tests


def _without_file_names(names: Sequence[PlannedName], files: Sequence[str]) -> tuple[PlannedName, ...]:
    """Drop the names that refer to the files themselves: a file need not contain its own name."""
    own = {suffix for file in files for suffix in suffixes_of(file) if "/" in suffix or "." in suffix}
    return tuple(name for name in dict.fromkeys(names) if own.isdisjoint(paths_in(name.text, is_path=True)))


def _is_shell_to_write(
    snippet: PlanSnippet, named: Sequence[str], files: Sequence[str], introduction: str
) -> bool:
    """Whether shell code is to be written into a file, and not to be run."""
    if re.match(r"\s*(?:git (?:add|commit)|chmod|mkdir|cd )", snippet.lines[0]):
        return False
    says_to_write = bool(_WRITES.search(introduction))
    if any(re.search(r"\.(?:sh|bash|zsh|ps1|cmd)$|(?:^|/)[^./]+$", file) for file in files):  # A script.
        return says_to_write or not snippet.starts_with_command
    may_quote_shell = any(extension(file) in ("md", "yml", "yaml") for file in named)
    return says_to_write and may_quote_shell and introduction.rstrip().endswith(":")
