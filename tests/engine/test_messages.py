"""The source uses gettext in a way that can be translated."""

import ast
from pathlib import Path
from string import Formatter

import pytest

SOURCES = sorted((Path(__file__).parents[2] / "bot").rglob("*.py"))
MESSAGE_ARGUMENTS = {"_": (0,), "N_": (0,), "ngettext": (0, 1), "pgettext": (1,)}


def calls(node):
    return [it for it in ast.walk(node) if isinstance(it, ast.Call) and getattr(it.func, "id", "") in MESSAGE_ARGUMENTS]


@pytest.fixture(scope="module")
def trees():
    return {path: ast.parse(path.read_text("utf-8")) for path in SOURCES}


def test_messages_are_whole_and_are_given_every_value_that_they_name(trees):
    for path, tree in trees.items():
        for call in calls(tree):
            given = {keyword.arg for keyword in call.keywords} | ({"count"} if call.func.id == "ngettext" else set())
            for message in (call.args[at] for at in MESSAGE_ARGUMENTS[call.func.id]):
                assert not isinstance(message, ast.JoinedStr | ast.BinOp), (path, call.lineno)
                if isinstance(message, ast.Constant) and call.func.id != "N_" and None not in given:
                    named = {name for _, name, _, _ in Formatter().parse(message.value) if name is not None}
                    assert named <= given, (path, call.lineno)


def test_no_function_that_translates_uses_an_underscore_as_a_variable(trees):
    for path, tree in trees.items():
        for function in (it for it in ast.walk(tree) if isinstance(it, ast.FunctionDef | ast.AsyncFunctionDef)):
            stored = [it for it in ast.walk(function) if getattr(it, "id", "") == "_" and isinstance(it.ctx, ast.Store)]
            assert not (stored and any(call.func.id == "_" for call in calls(function))), (path, function.name)
