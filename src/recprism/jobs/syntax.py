"""What of a module's source can change a result, in a form that all Python versions share.

Left out are layout, comments, docstrings, and the wording of errors, warnings and log lines.
"""

import ast
import re
from typing import Any

_REPORTING = re.compile(
    r"print|warnings\.warn|_?(log|logger|logging)\.(debug|info|warning|error|exception)", re.I
)
_WITHOUT_EFFECT = {"len", "str", "repr", "round", "float", "int"}
_UNUSED_FIELDS = {"ctx", "kind", "type_comment", "type_ignores"}


def essence(node: Any) -> Any:
    """A syntax tree as nested lists. Empty fields are skipped, since new versions add some."""
    match node:
        case list():
            return [essence(each) for each in node if not _is_prose(each)]
        case ast.Constant(value=value):
            return ascii(value)
        case ast.JoinedStr(values=parts):
            return ["JoinedStr", _text_and_fields(parts)]
        case ast.Expr(value=ast.Call() as call) if _reports(call):
            return ["Report", essence(_effects(call))]
        case ast.Raise(exc=ast.Call(func=error, args=[message]), cause=cause) if _is_text(message):
            return ["Raise", essence(error), essence(cause)]
        case ast.AST():
            fields = {
                name: essence(value)
                for name, value in ast.iter_fields(node)
                if name not in _UNUSED_FIELDS
            }
            filled = {name: value for name, value in fields.items() if value not in (None, [])}
            return [type(node).__name__, filled]
    return node


def _is_prose(node: Any) -> bool:
    match node:
        case ast.Expr(value=ast.Constant()):
            return True
        case ast.Expr(value=ast.Call() as call):
            return _reports(call) and not _effects(call)
    return False


def _reports(call: ast.Call) -> bool:
    to_a_file = any(keyword.arg == "file" for keyword in call.keywords)
    return bool(_REPORTING.fullmatch(ast.unparse(call.func))) and not to_a_file


def _effects(call: ast.Call) -> list[ast.AST]:
    """The parts of a log line that might do work, as in `log.info("loss %f", train())`."""
    return [
        node
        for node in ast.walk(call)
        if isinstance(node, ast.NamedExpr)
        or (
            isinstance(node, ast.Call)
            and node is not call
            and ast.unparse(node.func) not in _WITHOUT_EFFECT
        )
    ]


def _is_text(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value=str()) | ast.JoinedStr():
            return True
        case ast.BinOp(left=left, right=right):
            return _is_text(left) or _is_text(right)
    return False


def _text_and_fields(parts: list[ast.expr]) -> list[Any]:
    """An f-string as text, field, text, and so on. Versions cut its text into different pieces."""
    merged: list[Any] = [""]
    for part in parts:
        if isinstance(part, ast.Constant):
            merged[-1] += part.value
        else:
            merged += [essence(part), ""]
    return merged
