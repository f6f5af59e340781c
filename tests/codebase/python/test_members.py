from pathlib import Path

from mkdocs_factcheck.codebase.python.api.members import may_be_unlisted_submodule
from mkdocs_factcheck.codebase.python.source import PythonCode
from mkdocs_factcheck.codebase.source_tree import SourceTree


class CountingDict(dict):
    scans = 0

    def __iter__(self):
        self.scans += 1
        return super().__iter__()


def package_with(*paths):
    code = PythonCode(SourceTree(["acme/__init__.py", *paths], lambda path: ""))
    return code.modules.load(Path("acme/__init__.py")), code


def test_a_folder_with_a_file_at_any_depth_may_be_a_submodule():
    package, code = package_with("acme/plugins/extra/csv.py")
    assert may_be_unlisted_submodule(package, "plugins", code)
    assert not may_be_unlisted_submodule(package, "plugin", code)
    assert not may_be_unlisted_submodule(package, "extra", code)


def test_the_files_are_not_scanned_again_for_each_name():
    package, code = package_with("acme/client.py")
    code.tree.paths = CountingDict(code.tree.paths)
    assert not any(may_be_unlisted_submodule(package, f"typo{number}", code) for number in range(50))
    assert code.tree.paths.scans <= 1
