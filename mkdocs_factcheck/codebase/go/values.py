"""The values of Go's constant expressions, and patterns for the names that code computes."""

import re
from collections.abc import Mapping

from mkdocs_factcheck.codebase.constants import (
    NANOSECONDS_IN,
    ConstantEvaluator,
    ConstantValue,
    Nanoseconds,
    NotConstantError,
    calculate,
    format_constant,
    parse_number,
    unescape,
)
from mkdocs_factcheck.codebase.go import nodes
from mkdocs_factcheck.codebase.go.definitions import called_function, resolve
from mkdocs_factcheck.codebase.syntax import SyntaxNode

INTEGER_TYPE = re.compile(r"u?int(?:8|16|32|64)?")

_STANDARD_CONSTANTS: dict[str, ConstantValue] = {
    "true": True,
    "false": False,
    "nil": None,
    "time.Nanosecond": Nanoseconds(1),
    "time.Microsecond": Nanoseconds(NANOSECONDS_IN["us"]),
    "time.Millisecond": Nanoseconds(NANOSECONDS_IN["ms"]),
    "time.Second": Nanoseconds(NANOSECONDS_IN["s"]),
    "time.Minute": Nanoseconds(NANOSECONDS_IN["m"]),
    "time.Hour": Nanoseconds(NANOSECONDS_IN["h"]),
    "math.MaxInt32": 2**31 - 1,
    "math.MaxInt64": 2**63 - 1,
}
# Helpers that return a pointer to their argument, or the same list with another element type.
_KEEPS_VALUE = re.compile(r"new|ptr\.To|lo\.ToPtr|pointer\.\w+|(?:\w+\.)?[tT]oString(?:s|Slice)")
_PLAIN_VERB = re.compile(r"%[sdv]")
_MAX_PATTERN_DEPTH = 6


class GoEvaluator(ConstantEvaluator):
    """Evaluates Go expressions. `arguments` maps a parameter's name node to the expression passed."""

    def __init__(self, arguments: Mapping[SyntaxNode, SyntaxNode] | None = None) -> None:
        super().__init__()
        self._arguments = arguments or {}

    def follow(self, node: SyntaxNode) -> SyntaxNode | None:
        inner = nodes.unwrap(node)
        if inner != node:
            return inner
        if node.type in ("identifier", "selector_expression"):
            return self._variable_value(node)
        if node.type == "call_expression":
            return self._call_result(node)
        return None

    def compute(self, node: SyntaxNode) -> ConstantValue:
        match node.type:
            case "int_literal" | "float_literal":
                return parse_number(re.sub(r"^0(?=[0-7]+$)", "0o", node.text))
            case "interpreted_string_literal" | "rune_literal":
                return unescape(node.text[1:-1])
            case "raw_string_literal":
                return node.text[1:-1]
            case "unary_expression" if node.field_text("operator") == "-":
                return calculate(0, "-", self.value(node.field("operand")))
            case "binary_expression":
                left, right = self.value(node.field("left")), self.value(node.field("right"))
                return calculate(left, node.field_text("operator"), right)
            case "composite_literal" if _is_list(node):
                return self.values(nodes.elements_of(node))
            case "call_expression":
                return self._call_value(node)
        if node.text not in _STANDARD_CONSTANTS:
            raise NotConstantError
        return _STANDARD_CONSTANTS[node.text]

    def pattern(self, node: SyntaxNode, depth: int = 0) -> str:
        """Return a regular expression for the strings that an expression can evaluate to."""
        constant = self.string(node)
        if constant is not None:
            return re.escape(constant)
        if depth > _MAX_PATTERN_DEPTH:
            return ".*"
        node = self.follow_to_end(node)
        function, arguments = node.field_text("function"), nodes.arguments_of(node)
        if node.type == "binary_expression":
            joined = "".join(self.pattern(operand, depth + 1) for operand in node.children)
            return re.sub(r"(?:\.\*)+", ".*", joined)
        if function in ("strings.ToUpper", "strings.ToLower") and arguments:
            inner = self.pattern(arguments[0], depth + 1)
            return inner.upper() if function == "strings.ToUpper" else inner.lower()
        if function == "fmt.Sprintf" and arguments:
            return self._format_pattern(arguments)
        return ".*"

    def _format_pattern(self, arguments: list[SyntaxNode]) -> str:
        first, *rest = re.split(r"%[^a-zA-Z]*[a-zA-Z]", self.string(arguments[0]) or "%s")
        pattern = re.escape(first)
        for argument, text in zip(arguments[1:], rest, strict=False):
            constant = self.string(argument)
            pattern += ".*" if constant is None else re.escape(constant)
            pattern += re.escape(text)
        return re.sub(r"(?:\.\*)+", ".*", pattern)

    def _variable_value(self, node: SyntaxNode) -> SyntaxNode | None:
        definition = resolve(node)
        if not definition:
            return self._field_value(node)
        if definition.node.type != "const_spec" and definition.assigned_values():
            return None
        return self._arguments.get(definition.name, definition.value)

    def _field_value(self, selector: SyntaxNode) -> SyntaxNode | None:
        """Return the value of `defaults.Port`, where `defaults` is a struct literal."""
        variable = resolve(selector.field("operand"))
        field = selector.field_text("field")
        if not variable or not variable.value:
            return None
        if variable.assigned_values() or variable.assigned_values(field):
            return None
        return nodes.keyed_values(nodes.unwrap(variable.value)).get(field)

    def _call_result(self, call: SyntaxNode) -> SyntaxNode | None:
        arguments = nodes.arguments_of(call)
        if len(arguments) == 1 and _KEEPS_VALUE.fullmatch(call.field_text("function")):
            return arguments[0]
        function = None if arguments else called_function(call)
        results = nodes.returned_values(function) if function else []
        return results[0] if len(results) == 1 else None

    def _call_value(self, call: SyntaxNode) -> ConstantValue:
        function, arguments = call.field_text("function"), nodes.arguments_of(call)
        if function == "make" and [argument.text for argument in arguments[1:2]] == ["0"]:
            return ()
        if len(arguments) == 1:
            definition = resolve(call.field("function"))
            if definition and definition.is_type:
                function = definition.node.field_text("type")
        match function, self.values(arguments):
            case "time.Duration", [int(count)]:
                return Nanoseconds(count)
            case "time.Duration", [Nanoseconds() as duration]:
                return duration
            case "string", [str(text)]:
                return text
            case "float64" | "float32", [int(number) | float(number)]:
                return float(number)
            case _, [int(number)] if INTEGER_TYPE.fullmatch(function):
                return number
            case "strconv.Itoa" | "strconv.FormatBool", [value]:
                return format_constant(value)
            case "strings.ToUpper", [str(text)]:
                return text.upper()
            case "strings.ToLower", [str(text)]:
                return text.lower()
            case "strings.ReplaceAll", [str(text), str(old), str(new)] if len(new) <= len(old):
                return text.replace(old, new)
            case "fmt.Sprintf", [str(template), *values]:
                return _format(template, values)
        raise NotConstantError


def _is_list(literal: SyntaxNode) -> bool:
    """Whether a literal is a slice or an array, perhaps through a named type."""
    if nodes.is_list_literal(literal):
        return True
    definition = resolve(literal.field("type"))
    return bool(definition and definition.type and definition.type.field("element"))


def _format(template: str, values: list[ConstantValue]) -> ConstantValue:
    texts = _PLAIN_VERB.split(template)
    if len(texts) != len(values) + 1 or any("%" in text for text in texts):
        raise NotConstantError
    result: ConstantValue = texts[0]
    for value, text in zip(values, texts[1:], strict=True):
        if not isinstance(value, str | int):
            raise NotConstantError
        result = calculate(result, "+", format_constant(value) + text)
    return result
