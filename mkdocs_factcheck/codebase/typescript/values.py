"""The values of constant expressions in TypeScript and JavaScript."""

from mkdocs_factcheck.codebase.constants import (
    ConstantEvaluator,
    ConstantValue,
    NotConstantError,
    calculate,
    format_constant,
    parse_number,
    unescape,
)
from mkdocs_factcheck.codebase.syntax import SyntaxNode
from mkdocs_factcheck.codebase.typescript.definitions import is_reassignable, resolve, unwrap

_KEYWORDS: dict[str, ConstantValue] = {"true": True, "false": False, "null": None, "undefined": None}
# Bitwise operators work on signed 32-bit integers.
_BITWISE_OPERATORS = ("<<", ">>", "|", "&")
_BITWISE_LIMIT = 2**31


class TypeScriptEvaluator(ConstantEvaluator):
    """Evaluates TypeScript and JavaScript expressions."""

    def follow(self, node: SyntaxNode) -> SyntaxNode | None:
        inner = unwrap(node)
        if inner != node:
            return inner
        declaration = resolve(node)
        if not declaration or is_reassignable(declaration):
            return None
        if declaration.type == "shorthand_property_identifier":
            return declaration
        return declaration.field("value")

    def compute(self, node: SyntaxNode) -> ConstantValue:
        match node.type:
            case "number":
                return parse_number(node.text.removesuffix("n"))
            case "string":
                return unescape(node.text[1:-1])
            case "template_string":
                return self._template(node)
            case "unary_expression" if node.field_text("operator") == "-":
                return calculate(0, "-", self.value(node.field("argument")))
            case "binary_expression":
                return self._operation(node)
            case "array":
                return self.values(node.children)
        if node.type not in _KEYWORDS:
            raise NotConstantError
        return _KEYWORDS[node.type]

    def _template(self, template: SyntaxNode) -> ConstantValue:
        text: ConstantValue = ""
        for part in template.children:
            value = self.value(part.children[0]) if part.children else unescape(part.text)
            if isinstance(value, tuple):
                raise NotConstantError
            text = calculate(text, "+", format_constant(value))
        return text

    def _operation(self, node: SyntaxNode) -> ConstantValue:
        left, right = self.value(node.field("left")), self.value(node.field("right"))
        sign = node.field_text("operator")
        if sign == "/" and isinstance(left, int):
            left = float(left)
        result = calculate(left, sign, right)
        if sign in _BITWISE_OPERATORS and isinstance(result, int) and abs(result) >= _BITWISE_LIMIT:
            raise NotConstantError
        return result
