"""The values of Rust's constant expressions."""

import re

from mkdocs_factcheck.codebase.constants import (
    NANOSECONDS_IN,
    ConstantEvaluator,
    ConstantValue,
    Nanoseconds,
    NotConstantError,
    calculate,
    parse_number,
    unescape,
)
from mkdocs_factcheck.codebase.rust import items, nodes
from mkdocs_factcheck.codebase.syntax import SyntaxNode

NUMBER_TYPE = re.compile(r"[iu](?:8|16|32|64|128|size)|f32|f64")

_TYPE_SUFFIX = re.compile(r"_?(?:[iu](?:8|16|32|64|128|size)|(?<=[\d_])f(?:32|64))$")
_DURATION_UNITS = {
    "Duration::from_hours": "h",
    "Duration::from_mins": "m",
    "Duration::from_secs": "s",
    "Duration::from_secs_f32": "s",
    "Duration::from_secs_f64": "s",
    "Duration::from_millis": "ms",
    "Duration::from_micros": "us",
    "Duration::from_nanos": "ns",
}
_METHODS_THAT_KEEP_VALUE = ("to_string", "to_owned", "into", "to_vec", "clone", "unwrap", "as_str")
_FUNCTIONS_THAT_KEEP_VALUE = re.compile(
    r"Some|(?:\w+::)*(?:(?:String|PathBuf|OsString)::from|(?:NonZero\w*|Path|PossibleValuesParser)::new)"
)


class RustEvaluator(ConstantEvaluator):
    """Evaluates Rust expressions."""

    def follow(self, node: SyntaxNode) -> SyntaxNode | None:
        match node.type:
            case "parenthesized_expression" | "block" if len(node.children) == 1:
                return node.children[0]
            case "reference_expression":
                return node.field("value")
            case "closure_expression":
                return node.field("body")
            case "identifier" | "scoped_identifier":
                return _named_value(node)
            case "macro_invocation" if node.field_text("macro") == "vec":
                return next(iter(node.children[-1].reparsed().find("array_expression")), None)
            case "call_expression":
                return _call_result(node)
        return None

    def compute(self, node: SyntaxNode) -> ConstantValue:
        match node.type:
            case "integer_literal" | "float_literal":
                return _number(node.text)
            case "boolean_literal":
                return node.text == "true"
            case "string_literal" | "char_literal" if node.text[0] in "\"'":
                return unescape(re.sub(r"\\\n\s*", "", node.text[1:-1]))
            case "raw_string_literal":
                return "".join(child.text for child in node.children)
            case "unary_expression" if node.text.startswith("-"):
                return calculate(0, "-", self.value(node.children[0]))
            case "binary_expression":
                left, right = self.value(node.field("left")), self.value(node.field("right"))
                return calculate(left, node.field_text("operator"), right)
            case "type_cast_expression":
                return _cast(self.value(node.field("value")), node.field_text("type"))
            case "array_expression" if not node.field("length"):
                return self.values(node.children)
            case "call_expression":
                return self._call_value(node)
        raise NotConstantError

    def _call_value(self, call: SyntaxNode) -> ConstantValue:
        function = "::".join(nodes.called_path(call).split("::")[-2:])
        arguments = nodes.arguments_of(call)
        if function in _DURATION_UNITS and len(arguments) == 1:
            unit = Nanoseconds(NANOSECONDS_IN[_DURATION_UNITS[function]])
            return calculate(self.value(arguments[0]), "*", unit)
        if function == "String::new":
            return ""
        if function == "Vec::new":
            return ()
        raise NotConstantError


def _named_value(node: SyntaxNode) -> SyntaxNode | None:
    """Return the value of a constant. Only names in capitals are looked up, as Rust's convention allows."""
    if not node.text.rpartition("::")[2].isupper():
        return None
    item = items.find_value(node, node.text)
    return item.field("value") if item else None


def _call_result(call: SyntaxNode) -> SyntaxNode | None:
    path, arguments = nodes.called_path(call), nodes.arguments_of(call)
    if nodes.method_name(call) in _METHODS_THAT_KEEP_VALUE:
        return nodes.receiver_of(call)
    if len(arguments) == 1 and _FUNCTIONS_THAT_KEEP_VALUE.fullmatch(path):
        return arguments[0]
    function = items.find_value(call, path) if path and not arguments else None
    return nodes.result_of(function) if function else None


def _number(literal: str) -> int | float:
    if literal.startswith("0x") and not re.search("[iu]", literal):  # In `0x1f32`, `f32` is not a suffix.
        return parse_number(literal)
    number = parse_number(_TYPE_SUFFIX.sub("", literal))
    return float(number) if literal.endswith(("f32", "f64")) else number


def _cast(value: ConstantValue, target: str) -> ConstantValue:
    if not isinstance(value, int | float) or not NUMBER_TYPE.fullmatch(target):
        raise NotConstantError
    if target.startswith("f"):
        return float(value)
    bits = 64 if target.endswith("size") else int(target[1:])
    if not 0 <= value < 2 ** (bits - 1):  # The cast may wrap around.
        raise NotConstantError
    return int(value)
