"""From the syntax trees of a core's functions to the text of a WebAssembly module that imports nothing.

The module exports its memory and `run`. Registers are globals while `run` runs, and stand at the start of memory before
and after, eight bytes each. The eight bytes after them number the fault, if one was raised.
"""

import ast
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import count, pairwise
from types import FunctionType
from typing import Any

from bot.interpreters.wasm.subset import RESERVED, Region, Registers

_ARITHMETIC: dict[type[ast.AST], str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "div_s", ast.Mod: "rem_s", ast.BitAnd: "and",
    ast.BitOr: "or", ast.BitXor: "xor", ast.LShift: "shl", ast.RShift: "shr_s",
}  # fmt: skip
_COMPARISONS: dict[type[ast.AST], str] = {
    ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt_s", ast.LtE: "le_s", ast.Gt: "gt_s", ast.GtE: "ge_s",
}  # fmt: skip
_ZERO = "(i64.const 0)"
_ADDRESS = "offset={start} (i32.wrap_i64 {0})"
_POINTER = "(i32.add (i32.const {start}) (i32.wrap_i64 {%d}))"
# WebAssembly is little-endian, and has no instruction that swaps bytes.
_SWAP_16 = """(i32.or (i32.shl (i32.and (local.tee $t %s) (i32.const 0xFF)) (i32.const 8))
    (i32.and (i32.shr_u (local.get $t) (i32.const 8)) (i32.const 0xFF)))"""
_SWAP_32 = """(i32.or (i32.rotr (i32.and (local.tee $t %s) (i32.const 0xFF00FF)) (i32.const 8))
    (i32.rotl (i32.and (local.get $t) (i32.const 0xFF00FF00)) (i32.const 8)))"""
_MEMORY = {
    "u8": f"(i64.load8_u {_ADDRESS})",
    "u16": f"(i64.extend_i32_u {_SWAP_16 % f'(i32.load16_u {_ADDRESS})'})",
    "u32": f"(i64.extend_i32_u {_SWAP_32 % f'(i32.load {_ADDRESS})'})",
    "word": f"(i64.load32_u {_ADDRESS})",
    "set_u8": f"(i64.store8 {_ADDRESS} {{1}}) {_ZERO}",
    "set_u16": f"(i32.store16 {_ADDRESS} {_SWAP_16 % '(i32.wrap_i64 {1})'}) {_ZERO}",
    "set_u32": f"(i32.store {_ADDRESS} {_SWAP_32 % '(i32.wrap_i64 {1})'}) {_ZERO}",
    "set_word": f"(i64.store32 {_ADDRESS} {{1}}) {_ZERO}",
    "copy": f"(memory.copy {_POINTER % 0} {_POINTER % 1} (i32.wrap_i64 {{2}})) {_ZERO}",
    "clear": f"(memory.fill {_POINTER % 0} (i32.const 0) (i32.wrap_i64 {{1}})) {_ZERO}",
}


class NotInSubset(Exception):
    def __init__(self, node: ast.AST) -> None:
        super().__init__(f"A core cannot use this: {ast.unparse(node)}")


class Module:
    """`text` is the module. `faults` are the messages that it can raise, numbered from 1."""

    def __init__(self, entry: Callable[[], None], registers: type[Registers]) -> None:
        self.registers = list(registers.__annotations__)
        self.faults: list[str] = []
        self._tables: dict[bytes, int] = {}
        self._functions: dict[str, str] = {}
        self._mentions: dict[str, set[str]] = {}  # the registers and functions that each function names
        call, slots = f"(drop (call {self.function(entry)}))", list(zip(count(0, 8), self.registers))
        enter = _join(f"(global.set ${name} (i64.load (i32.const {at})))" for at, name in slots)
        leave = _join(f"(i64.store (i32.const {at}) (global.get ${name}))" for at, name in slots)
        self.text = _join([
            '(module (memory (export "memory") 1)',
            *(f"(global ${name} (mut i64) {_ZERO})" for name in self.registers),
            *(f"(data (i32.const {at}) {_quoted(data)})" for data, at in self._tables.items()),
            *self._functions.values(),
            f'(func (export "run") {enter} {call} {leave}))',
        ])  # fmt: skip

    def function(self, function: Callable[..., Any]) -> str:
        name = f"${function.__module__}.{function.__name__}"
        if name not in self._functions:
            self._functions[name] = ""  # for a function that calls itself
            variables: list[str] = []
            self._mentions[name] = set()
            scope, tree = _Scope(self, function.__globals__, variables, self._mentions[name]), _tree(function)
            parameters = [f"(param {scope.variable(it.arg)} i64)" for it in tree.args.args]
            scope.held = {register: scope.variable() for register in vars(function).get("local_registers", ())}
            body = _join([scope.fetch(scope.held), scope.body(tree), scope.put_back(scope.held)])
            declared = (f"(local {it} i64)" for it in variables[len(parameters) :])
            self._functions[name] = _join(
                [f"(func {name}", *parameters, "(result i64) (local $t i32)", *declared, body, ")"]
            )
        return name

    def reached_from(self, name: str) -> set[str]:
        """The registers and functions that a call of this function can come to use."""
        reached, waiting = set[str](), {name}
        while waiting:
            reached |= waiting
            waiting = {each for function in waiting for each in self._mentions.get(function, ())} - reached
        return reached

    def table(self, data: bytes) -> int:
        at = self._tables.setdefault(data, RESERVED // 4 + sum(map(len, self._tables)))
        assert at + len(data) <= RESERVED, "the tables do not fit"
        return at

    def fault(self, message: str) -> str:
        if message not in self.faults:
            self.faults.append(message)
        number = self.faults.index(message) + 1
        return f"(i64.store (i32.const {8 * len(self.registers)}) (i64.const {number})) unreachable"


@dataclass
class _Scope:
    """One function's body, on its own or inlined. Every expression leaves an i64, and every condition an i32."""

    module: Module
    names: dict[str, Any]  # the function's globals
    variables: list[str]  # of the WebAssembly function that it is in
    mentions: set[str]  # likewise
    held: dict[str, str] = field(default_factory=dict)  # likewise: the variable for each of its local registers
    own: dict[str, str] = field(default_factory=dict)

    def variable(self, name: str = "") -> str:
        """With no name, a new one for the compiler's own use."""
        if not name or name not in self.own:
            self.variables.append(f"${name}.{len(self.variables)}")
            self.own[name] = self.variables[-1]
        return self.own[name]

    def body(self, tree: ast.FunctionDef) -> str:
        return f"(block $return (result i64) {self._block(tree.body)} {_ZERO})"

    def fetch(self, registers: Iterable[str]) -> str:
        return _join(f"(local.set {self.held[name]} (global.get ${name}))" for name in registers)

    def put_back(self, registers: Iterable[str]) -> str:
        return _join(f"(global.set ${name} (local.get {self.held[name]}))" for name in registers)

    def _register(self, action: str, name: str) -> str:
        self.mentions.add(name)
        return f"local.{action} {self.held[name]}" if name in self.held else f"global.{action} ${name}"

    def _block(self, statements: Sequence[ast.stmt]) -> str:
        return _join(map(self._statement, statements))

    def _statement(self, node: ast.stmt) -> str:  # noqa: C901 (one case for each kind of statement)
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass():
                return ""
            case ast.Expr(value):
                return f"{self._value(value)} drop"
            case ast.Assign([target], value):
                return self._assign(target, self._value(value))
            case ast.AugAssign(target, operator, value):
                return self._assign(target, self._value(ast.BinOp(target, operator, value)))
            case ast.If(test, body, otherwise):
                return f"(if {self._condition(test)} (then {self._block(body)}) (else {self._block(otherwise)}))"
            case ast.While(test, body, []):
                return _loop(self._condition(test), self._block(body))
            case ast.For(target, ast.Call(ast.Name("range"), bounds), body, []):
                return self._for(target, bounds, body)
            case ast.Match(subject, cases):
                return self._match(subject, cases)
            case ast.Break() | ast.Continue():
                return f"(br ${type(node).__name__.lower()})"
            case ast.Return(value):
                return f"(br $return {self._value(value) if value else _ZERO})"
            case ast.Raise(ast.Call(ast.Name("Fault"), [message])):
                return self.module.fault(self._constant(message))
        raise NotInSubset(node)

    def _assign(self, target: ast.expr, value: str) -> str:
        match target:
            case ast.Name(name):
                return f"(local.set {self.variable(name)} {value})"
            case ast.Attribute(ast.Name(), register) if register in self.module.registers:
                return f"({self._register('set', register)} {value})"
        raise NotInSubset(target)

    def _for(self, target: ast.expr, bounds: list[ast.expr], body: list[ast.stmt]) -> str:
        first, last = (_ZERO, *map(self._value, bounds[:2]))[-2:]
        step, index, end = self._constant(bounds[2]) if bounds[2:] else 1, self.variable(), self.variable()
        test = f"(i64.{'lt_s' if step > 0 else 'gt_s'} (local.get {index}) (local.get {end}))"
        advance = self._assign(target, f"(local.get {index})")
        advance += f"(local.set {index} (i64.add (local.get {index}) (i64.const {step})))"
        return f"(local.set {index} {first}) (local.set {end} {last}) {_loop(test, f'{advance} {self._block(body)}')}"

    def _match(self, subject: ast.expr, cases: list[ast.match_case]) -> str:
        """A jump table. Each case's code follows the end of a block, and the table names the block to leave."""
        chosen = {value: at for at, case in enumerate(cases) for value in self._matched(case.pattern)}
        other = len(cases) - isinstance(cases[-1].pattern, ast.MatchAs)
        table = _join(str(chosen.get(value, other)) for value in range(max(chosen) + 2))
        code = f"(br_table {table} (i32.wrap_i64 {self._value(subject)}))"
        for case in cases:
            code = f"(block {code}) {self._block(case.body)} (br $matched)"
        return f"(block $matched {code})"

    def _matched(self, pattern: ast.pattern) -> list[int]:
        match pattern:
            case ast.MatchValue(value):
                return [self._constant(value)]
            case ast.MatchOr(patterns):
                return [value for each in patterns for value in self._matched(each)]
            case ast.MatchAs(None, None):
                return []
        raise NotInSubset(pattern)

    def _value(self, node: ast.expr) -> str:  # noqa: C901 (one case for each kind of expression)
        match node:
            case ast.Name(name) if name in self.own:
                return f"(local.get {self.own[name]})"
            case ast.Attribute(ast.Name(), register) if register in self.module.registers:
                return f"({self._register('get', register)})"
            case ast.Constant() | ast.Name() | ast.Attribute():
                return f"(i64.const {self._constant(node):d})"
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                return f"(i64.{_ARITHMETIC[type(operator)]} {self._value(left)} {self._value(right)})"
            case ast.UnaryOp(ast.USub(), operand):
                return f"(i64.sub {_ZERO} {self._value(operand)})"
            case ast.UnaryOp(ast.Invert(), operand):
                return f"(i64.xor (i64.const -1) {self._value(operand)})"
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return f"(i64.extend_i32_u {self._condition(node)})"
            case ast.IfExp(test, yes, no):
                return f"(if (result i64) {self._condition(test)} (then {self._value(yes)}) (else {self._value(no)}))"
            case ast.Subscript(table, index):
                return _MEMORY["u8"].format(self._value(index), start=self.module.table(self._constant(table)))
            case ast.Call(function, arguments, []):
                return self._call(self._constant(function), [self._value(each) for each in arguments])
        raise NotInSubset(node)

    def _condition(self, node: ast.expr) -> str:
        """`and` and `or` give only true or false. A value that is compared twice is worked out twice."""
        match node:
            case ast.Compare(left, [ast.In()], [ast.Tuple(options)]):
                return self._condition(ast.BoolOp(ast.Or(), [ast.Compare(left, [ast.Eq()], [it]) for it in options]))
            case ast.Compare(left, operators, others):
                return _all([
                    f"(i64.{_COMPARISONS[type(operator)]} {self._value(one)} {self._value(other)})"
                    for operator, (one, other) in zip(operators, pairwise([left, *others]), strict=True)
                ])  # fmt: skip
            case ast.BoolOp(ast.And(), values):
                return _all([self._condition(each) for each in values])
            case ast.BoolOp(ast.Or(), values):
                return f"(i32.eqz {_all([f'(i32.eqz {self._condition(each)})' for each in values])})"
            case ast.UnaryOp(ast.Not(), operand):
                return f"(i32.eqz {self._condition(operand)})"
        return f"(i64.ne {self._value(node)} {_ZERO})"

    def _call(self, function: Any, arguments: list[str]) -> str:
        if isinstance(region := getattr(function, "__self__", None), Region):
            return _MEMORY[function.__name__].format(*arguments, start=region.start)
        assert isinstance(function, FunctionType), f"a core cannot call {function}"
        if not hasattr(function, "inline"):
            return self._real_call(self.module.function(function), arguments)
        inner = _Scope(self.module, function.__globals__, self.variables, self.mentions, self.held)
        tree = _tree(function)
        given = [
            f"(local.set {inner.variable(it.arg)} {value})" for it, value in zip(tree.args.args, arguments, strict=True)
        ]
        return f"(block (result i64) {_join(given)} {inner.body(tree)})"

    def _real_call(self, name: str, arguments: list[str]) -> str:
        """The local registers that the function uses go back to their globals while it runs."""
        self.mentions.add(name)
        shared = sorted(self.module.reached_from(name) & self.held.keys()) if self.held else []
        return f"(block (result i64) {_join(arguments)} {self.put_back(shared)} (call {name}) {self.fetch(shared)})"

    def _constant(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
                return -value
            case ast.Name(name):
                return self.names[name]
            case ast.Attribute(owner, name):
                return getattr(self._constant(owner), name)
        raise NotInSubset(node)


@cache
def _tree(function: Callable[..., Any]) -> ast.FunctionDef:
    [definition] = ast.parse(inspect.getsource(function)).body
    assert isinstance(definition, ast.FunctionDef)
    return definition


def _loop(test: str, body: str) -> str:
    return f"(block $break (loop $continue (br_if $break (i32.eqz {test})) {body} (br $continue)))"


def _all(conditions: list[str]) -> str:
    first, *rest = conditions
    return f"(if (result i32) {first} (then {_all(rest)}) (else (i32.const 0)))" if rest else first


def _quoted(data: bytes) -> str:
    return '"\\' + data.hex("\\") + '"'


def _join(parts: Iterable[str]) -> str:
    return " ".join(parts)
