"""The source uses gettext in a way that can be translated."""

import ast
import re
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


SHOWN = {"Button", "Field", "Menu", "Prompt", "Refused", "Scene", "Screen", "Hint", "Ending", "notice", "question"}
NOT_WORDS = {"Prompt": (0,), "Button": ("emoji",)}  # a verb, by its place or its name


def bare_texts(node):
    """The literal words in an expression, but for those inside a call."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and re.search("[A-Za-z]{2}", node.value):
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (*bare_texts(node.body), *bare_texts(node.orelse))
    elif isinstance(node, ast.JoinedStr | ast.BoolOp | ast.BinOp | ast.Tuple):
        yield from (text for child in ast.iter_child_nodes(node) for text in bare_texts(child))


def test_no_words_for_a_card_are_left_unmarked(trees):
    unmarked = []
    for path, tree in trees.items():
        for call in (it for it in ast.walk(tree) if isinstance(it, ast.Call) and getattr(it.func, "id", "") in SHOWN):
            for place, value in (*enumerate(call.args), *((it.arg, it.value) for it in call.keywords)):
                if place not in NOT_WORDS.get(call.func.id, ()):
                    unmarked += [(path.name, text) for text in bare_texts(value) if text != "Lamplighter"]
    assert unmarked == []
