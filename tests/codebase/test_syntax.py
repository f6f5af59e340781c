"""The readers that use tree-sitter, on code that is broken or extreme."""

import pytest

from mkdocs_factcheck.codebase.model import DeclarationKind
from tests.codebase.listing import index_of

ENV = DeclarationKind.ENV
SYMBOL = DeclarationKind.SYMBOL


def test_a_syntax_error_elsewhere_in_a_file_hides_nothing():
    index = index_of({"a.go": 'package a\nfunc f() { x := @ }\nvar mode = os.Getenv("MODE")\n'})
    assert index.lookup(ENV, "MODE").found
    assert index.lookup(ENV, "OTHER").is_absent


def test_a_syntax_error_in_a_read_makes_names_unknown():
    index = index_of({"a.go": "package a\nvar mode = os.Getenv(@ name\n"})
    assert "does not parse" in index.lookup(ENV, "OTHER").unknown[0].reason


def test_a_default_points_at_the_line_that_spells_it_out():
    code = 'package a\nconst wait = 45 * time.Second\nvar _ = flags.Duration("wait", wait, "how long")\n'
    index = index_of({"a.go": f"{code}var flags = cmd.Flags()\n"})
    (option,) = index.lookup(DeclarationKind.OPTION, "--wait").found
    assert (option.location.line, option.default.location.line, option.default.text) == (3, 2, "45s")


def test_a_local_variable_hides_a_constant_only_in_its_block():
    code = """package a
const name = "OUTER"
func f() {
    if ready { name := "INNER"; os.Getenv(name) }
    os.Getenv(name)
}
"""
    assert [variable.name for variable in index_of({"a.go": code}).all(ENV).found] == ["INNER", "OUTER"]


@pytest.mark.parametrize(
    "value", ["1 << 99999999", "1 / 0", "9" * 5000, "(" * 3000 + "1" + ")" * 3000 + " * X"]
)
@pytest.mark.parametrize(
    ("path", "code"),
    [("a.go", "package a\nconst X = {}\n"), ("a.rs", "const X: u8 = {};"), ("a.ts", "const X = {};")],
)
def test_an_extreme_constant_has_no_value(path, code, value):
    found = index_of({path: code.format(value)}).lookup(SYMBOL, "X").found
    assert [symbol.default for symbol in found] == [None]


def test_constants_that_double_at_every_step_end():
    doubling = "".join(f"const c{number + 1} = c{number} + c{number}\n" for number in range(60))
    index = index_of({"a.go": f'package a\nconst c0 = "x"\n{doubling}'})
    assert index.lookup(SYMBOL, "c2").found[0].default.text == "xxxx"
    assert index.lookup(SYMBOL, "c60").found[0].default is None


def test_a_schema_that_refers_to_itself_ends():
    schema = """{"$schema": "http://json-schema.org/draft-07/schema#",
        "properties": {"node": {"$ref": "#/definitions/Node"}},
        "definitions": {"Node": {"$ref": "#/definitions/Node"}}}"""
    (setting,) = index_of({"schema.json": schema}).lookup(DeclarationKind.SETTING, "node").found
    assert (setting.location.line, setting.choices) == (2, None)
