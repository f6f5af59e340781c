"""Go's modules and packages: from an import path to a folder, and from a name to the files that define it."""

import posixpath
import re
from collections import defaultdict

from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree
from mkdocs_factcheck.codebase.syntax import SyntaxNode, cached_per_node

_MODULE = re.compile(r'(?m)^module\s+"?([^\s"]+)')
_SINGLE_DECLARATION = re.compile(r"\n(?:func|type|var|const) +(\w+(?:, *\w+)*)")
_GROUPED_DECLARATION = re.compile(r"(?s)\n(?:type|var|const) *\((.*?)(?:\n\)|\Z)")
_NAMES_IN_GROUP = re.compile(r"(?m)^[ \t]*(\w+(?:, *\w+)*)")


@cached_per_node
def imports_of(root: SyntaxNode) -> dict[str, str]:
    """Return a file's import paths, by the name that it uses for each."""
    imports = {}
    for declaration in root.children:
        if declaration.type == "import_declaration":
            for spec in declaration.find("import_spec"):
                path = spec.field_text("path").strip('"`')
                imports[spec.field_text("name") or package_name(path)] = path
    return imports


def package_name(import_path: str) -> str:
    """Return `yaml` for `gopkg.in/yaml.v3`, and `cli` for `github.com/urfave/cli/v2`."""
    unversioned = re.sub(r"[/.]v(?:[2-9]|\d\d)$|\.v[01]$", "", import_path)
    return posixpath.basename(unversioned).removeprefix("go-")


def package_folder(tree: SourceTree, import_path: str) -> str | None:
    """Return the folder of an imported package, or None if it is not in this repository."""
    modules = tree.derived(module_folders)
    for module in sorted(modules, key=len, reverse=True):
        if f"{import_path}/".startswith(f"{module}/"):
            below_module = import_path.removeprefix(module)
            return (modules[module] + below_module).strip("/")
    return None


def module_folders(tree: SourceTree) -> dict[str, str]:
    """Return the folder of each module in the repository, by the module's path."""
    folders = {}
    for file in filter(None, map(tree.file, tree.paths_named("go.mod"))):
        module = _MODULE.search(file.text)
        if module:
            folders[module[1]] = file.folder
    return folders


def package_files(tree: SourceTree, folder: str) -> list[SourceFile]:
    """Return a package's Go files, except the generated ones."""
    files = [tree.file(path) for path in tree.paths_in(folder) if path.endswith(".go")]
    return [file for file in files if file and not file.is_generated]


def defining_paths(tree: SourceTree, folder: str) -> dict[str, list[str]]:
    """Return the files that may define each of a package's names, so that no other has to be parsed."""
    paths = defaultdict(list)
    for file in package_files(tree, folder):
        name_lists = _SINGLE_DECLARATION.findall(file.text)
        for group in _GROUPED_DECLARATION.findall(file.text):
            name_lists += _NAMES_IN_GROUP.findall(group)
        for name in set(re.findall(r"\w+", " ".join(name_lists))):
            paths[name].append(file.path)
    return dict(paths)
