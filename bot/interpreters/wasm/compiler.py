"""Translates a core's functions into the text of a WebAssembly module that imports nothing.

What it cannot translate faithfully it refuses, with the file and the line.

The module exports its memory and `run`. Registers are globals while `run` runs, and stand at the start of memory before
and after, eight bytes each. The eight bytes after them number the fault, if one was raised.
"""

import ast
import builtins
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from types import FunctionType
from typing import Any, TypeVar

from bot.interpreters.wasm.subset import RESERVED, Fault, Region, Registers

T = TypeVar("T")

_ARITHMETIC: dict[type[ast.AST], str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
}  # fmt: skip
_COMPARISONS: dict[type[ast.AST], str] = {
    ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt_s", ast.LtE: "le_s", ast.Gt: "gt_s", ast.GtE: "ge_s",
}  # fmt: skip
_ZERO = "(i64.const 0)"
_MAX_CASE = 0xFFFF  # a `match` is a table with an entry for every number up to its highest
# WebAssembly rounds a quotient toward zero where Python rounds it down, and takes a shift's count modulo 64.
_ROUNDS_UP = "(i32.and (i64.ne (i64.rem_s {a} {b}) (i64.const 0)) (i64.lt_s (i64.xor {a} {b}) (i64.const 0)))"
_NO_NEGATIVE_COUNT = "(if (i64.lt_s {b} (i64.const 0)) (then unreachable))"
_IS_SHORT_SHIFT = "(i64.lt_s {b} (i64.const 64))"
_CORRECTED: dict[type[ast.AST], str] = {
    ast.FloorDiv: f"(i64.sub (i64.div_s {{a}} {{b}}) (i64.extend_i32_u {_ROUNDS_UP}))",
    ast.Mod: f"(i64.add (i64.rem_s {{a}} {{b}}) (select {{b}} {_ZERO} {_ROUNDS_UP}))",
    ast.LShift: f"{_NO_NEGATIVE_COUNT} (select (i64.shl {{a}} {{b}}) {_ZERO} {_IS_SHORT_SHIFT})",
    ast.RShift: f"{_NO_NEGATIVE_COUNT} (i64.shr_s {{a}} (select {{b}} (i64.const 63) {_IS_SHORT_SHIFT}))",
}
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
    """Signals that a core uses Python that the compiler cannot translate faithfully."""


class Module:
    """Compiles a core. `text` is the module, and `faults` are what it can raise, numbered from 1."""

    def __init__(self, entry: Callable[[], None], registers: type[Registers]) -> None:
        self.register_class, self.registers = registers, list(registers.__annotations__)
        self.faults: list[tuple[type[Fault], tuple[str, ...]]] = []  # the class and the arguments of each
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
        """Compile a function unless that has been done, and return its name in the module."""
        name = f"${function.__module__}.{function.__name__}.{function.__code__.co_firstlineno}"
        if name not in self._functions:
            self._functions[name] = ""  # for a function that calls itself
            variables: list[str] = []
            self._mentions[name] = set()
            scope, tree = _Scope(self, function, variables, self._mentions[name]), _tree(function)
            parameters = [f"(param {scope.variable(it.arg)} i64)" for it in tree.args.args]
            scope.held = {register: scope.variable() for register in vars(function).get("local_registers", ())}
            body = _join([scope.fetch(scope.held), scope.body(tree), scope.put_back(scope.held)])
            declared = (f"(local {it} i64)" for it in variables[len(parameters) :])
            self._functions[name] = _join(
                [f"(func {name}", *parameters, "(result i64) (local $t i32)", *declared, body, ")"]
            )
        return name

    def reached_from(self, name: str) -> set[str]:
        """Return the registers and functions that a call of this function can come to use."""
        reached, waiting = set[str](), {name}
        while waiting:
            reached |= waiting
            waiting = {each for function in waiting for each in self._mentions.get(function, ())} - reached
        return reached

    def table(self, data: bytes) -> int:
        at = self._tables.setdefault(data, RESERVED // 4 + sum(map(len, self._tables)))
        assert at + len(data) <= RESERVED, "the tables do not fit"
        return at

    def fault(self, kind: type[Fault], *arguments: str) -> str:
        if (kind, arguments) not in self.faults:
            self.faults.append((kind, arguments))
        number = self.faults.index((kind, arguments)) + 1
        return f"(i64.store (i32.const {8 * len(self.registers)}) (i64.const {number})) unreachable"


@dataclass
class _Scope:
    """Compiles one function's body, on its own or inlined. An expression leaves an i64, and a condition an i32."""

    module: Module
    function: Callable[..., Any]
    variables: list[str]  # of the WebAssembly function that it is in
    mentions: set[str]  # likewise
    held: dict[str, str] = field(default_factory=dict)  # likewise: the variable for each of its local registers
    own: dict[str, str] = field(default_factory=dict)

    def variable(self, name: str = "") -> str:
        """Return the WebAssembly local for a Python variable or, with no name, a new one for the compiler's own use."""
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
                return self._assign(target, self._value(ast.copy_location(ast.BinOp(target, operator, value), node)))
            case ast.If(test, body, otherwise):
                return f"(if {self._condition(test)} (then {self._block(body)}) (else {self._block(otherwise)}))"
            case ast.While(test, body, []):
                return _loop(self._condition(test), self._block(body))
            case ast.For(target, ast.Call(ast.Name() as name, bounds, []), body, []) if self._constant(name) is range:
                return self._for(target, bounds, body)
            case ast.Match(subject, cases):
                return self._match(subject, cases)
            case ast.Break() | ast.Continue():
                return f"(br ${type(node).__name__.lower()})"
            case ast.Return(value):
                return f"(br $return {self._value(value) if value else _ZERO})"
            case ast.Raise(ast.Call(kind, [message], []), None):
                return self.module.fault(self._fault_class(kind), self._typed(message, str))
            case ast.Raise(ast.Name() as kind, None):
                return self.module.fault(self._fault_class(kind))
        raise self._refusal(node)

    def _assign(self, target: ast.expr, value: str) -> str:
        match target:
            case ast.Name(name):
                return f"(local.set {self.variable(name)} {value})"
            case ast.Attribute(owner, register) if self._constant(owner) is self.module.register_class:
                return f"({self._register('set', register)} {value})"
        raise self._refusal(target)

    def _for(self, target: ast.expr, bounds: list[ast.expr], body: list[ast.stmt]) -> str:
        first, last = (_ZERO, *map(self._value, bounds[:2]))[-2:]
        step, index, end = self._integer(bounds[2]) if bounds[2:] else 1, self.variable(), self.variable()
        if step == 0:
            raise self._refusal(bounds[2])
        test = f"(i64.{'lt_s' if step > 0 else 'gt_s'} (local.get {index}) (local.get {end}))"
        advance = self._assign(target, f"(local.get {index})")
        advance += f"(local.set {index} (i64.add (local.get {index}) (i64.const {step})))"
        return f"(local.set {index} {first}) (local.set {end} {last}) {_loop(test, f'{advance} {self._block(body)}')}"

    def _match(self, subject: ast.expr, cases: list[ast.match_case]) -> str:
        """Return a jump table. Each case's code follows the end of a block, and the table names the block to leave."""
        chosen: dict[int, int] = {}
        for at, case in enumerate(cases):
            if case.guard:
                raise self._refusal(case.guard)
            chosen = dict.fromkeys(self._matched(case.pattern), at) | chosen  # the first case that fits wins
        other, size = len(cases) - isinstance(cases[-1].pattern, ast.MatchAs), max(chosen, default=0) + 1
        table = _join(str(chosen.get(value, other)) for value in range(size + 1))
        keep, value = self._kept(subject)
        index = f"(select (i32.wrap_i64 {value}) (i32.const {size}) (i64.lt_u {value} (i64.const {size})))"
        code = f"{keep} (br_table {table} {index})"
        for case in cases:
            code = f"(block {code}) {self._block(case.body)} (br $matched)"
        return f"(block $matched {code})"

    def _matched(self, pattern: ast.pattern) -> list[int]:
        match pattern:
            case ast.MatchValue(value) if 0 <= self._integer(value) <= _MAX_CASE:
                return [self._integer(value)]
            case ast.MatchOr(patterns):
                return [value for each in patterns for value in self._matched(each)]
            case ast.MatchAs(None, None):
                return []
        raise self._refusal(pattern)

    def _value(self, node: ast.expr) -> str:  # noqa: C901 (one case for each kind of expression)
        match node:
            case ast.Name(name) if name in self.own:
                return f"(local.get {self.own[name]})"
            case ast.Attribute(owner, register) if self._constant(owner) is self.module.register_class:
                return f"({self._register('get', register)})"
            case ast.Constant() | ast.Name() | ast.Attribute():
                return f"(i64.const {self._integer(node)})"
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                return f"(i64.{_ARITHMETIC[type(operator)]} {self._value(left)} {self._value(right)})"
            case ast.BinOp(left, operator, right) if type(operator) in _CORRECTED:
                (keep_a, a), (keep_b, b) = self._kept(left), self._kept(right)
                return f"(block (result i64) {keep_a} {keep_b} {_CORRECTED[type(operator)].format(a=a, b=b)})"
            case ast.BoolOp(operator, operands):
                return self._deciding_operand(operator, operands)
            case ast.UnaryOp(ast.USub(), operand):
                return f"(i64.sub {_ZERO} {self._value(operand)})"
            case ast.UnaryOp(ast.Invert(), operand):
                return f"(i64.xor (i64.const -1) {self._value(operand)})"
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return f"(i64.extend_i32_u {self._condition(node)})"
            case ast.IfExp(test, yes, no):
                return f"(if (result i64) {self._condition(test)} (then {self._value(yes)}) (else {self._value(no)}))"
            case ast.Subscript(table, index):
                return self._item(self._typed(table, bytes), index)
            case ast.Call(keywords=[]):
                return self._call(node)
        raise self._refusal(node)

    def _kept(self, node: ast.expr) -> tuple[str, str]:
        """Return code that works out a value once, and code that then gives that value as often as it is needed."""
        if isinstance(node, ast.Constant):
            return "", self._value(node)
        variable = self.variable()
        return f"(local.set {variable} {self._value(node)})", f"(local.get {variable})"

    def _deciding_operand(self, operator: ast.boolop, operands: list[ast.expr]) -> str:
        """Return the value of an `and` or an `or`, which in Python is the first operand that decides it."""
        if len(operands) == 1:
            return self._value(operands[0])
        keep, first = self._kept(operands[0])
        rest = self._deciding_operand(operator, operands[1:])
        if_zero, otherwise = (rest, first) if isinstance(operator, ast.Or) else (first, rest)
        return f"(block (result i64) {keep} (if (result i64) (i64.eqz {first}) (then {if_zero}) (else {otherwise})))"

    def _item(self, table: bytes, index: ast.expr) -> str:
        keep, at = self._kept(index)
        check = f"(if (i64.ge_u {at} (i64.const {len(table)})) (then unreachable))"
        return f"(block (result i64) {keep} {check} {_MEMORY['u8'].format(at, start=self.module.table(table))})"

    def _comparison(self, node: ast.Compare) -> str:
        """Return a chain such as `a < b < c`, in which each operand is worked out at most once."""
        before, left = self._kept(node.left)
        links = []
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            if type(operator) not in _COMPARISONS:
                raise self._refusal(node)
            keep, right = self._kept(operand)
            links.append(f"(block (result i32) {keep} (i64.{_COMPARISONS[type(operator)]} {left} {right}))")
            left = right
        return f"(block (result i32) {before} {_all(links)})"

    def _condition(self, node: ast.expr) -> str:
        match node:
            case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [ast.Tuple([_, *_] as options)]):
                keep, value = self._kept(left)
                differs = _all([f"(i64.ne {value} (i64.const {self._integer(it)}))" for it in options])
                absent = f"(block (result i32) {keep} {differs})"
                return absent if isinstance(operator, ast.NotIn) else f"(i32.eqz {absent})"
            case ast.Compare():
                return self._comparison(node)
            case ast.BoolOp(ast.And(), values):
                return _all([self._condition(each) for each in values])
            case ast.BoolOp(ast.Or(), values):
                return f"(i32.eqz {_all([f'(i32.eqz {self._condition(each)})' for each in values])})"
            case ast.UnaryOp(ast.Not(), operand):
                return f"(i32.eqz {self._condition(operand)})"
        return f"(i64.ne {self._value(node)} {_ZERO})"

    def _call(self, node: ast.Call) -> str:
        function, arguments = self._constant(node.func), [self._value(each) for each in node.args]
        region = getattr(function, "__self__", None)
        if isinstance(region, Region) and len(inspect.signature(function).parameters) == len(arguments):
            return _MEMORY[function.__name__].format(*arguments, start=region.start)
        if not _is_plain_function(function) or function.__code__.co_argcount != len(arguments):
            raise self._refusal(node)
        if not hasattr(function, "inline"):
            return self._real_call(self.module.function(function), arguments)
        inner = _Scope(self.module, function, self.variables, self.mentions, self.held)
        tree = _tree(function)
        given = [
            f"(local.set {inner.variable(it.arg)} {value})" for it, value in zip(tree.args.args, arguments, strict=True)
        ]
        return f"(block (result i64) {_join(given)} {inner.body(tree)})"

    def _real_call(self, name: str, arguments: list[str]) -> str:
        """Return a call that is not inlined. The local registers that it uses go back to their globals meanwhile."""
        self.mentions.add(name)
        shared = sorted(self.module.reached_from(name) & self.held.keys()) if self.held else []
        return f"(block (result i64) {_join(arguments)} {self.put_back(shared)} (call {name}) {self.fetch(shared)})"

    def _constant(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
                return -value
            case ast.Name(name) if name not in self.function.__code__.co_varnames:
                for names in (self.function.__globals__, vars(builtins)):
                    if name in names:
                        return names[name]
            case ast.Attribute(owner, name) if hasattr(self._constant(owner), name):
                return getattr(self._constant(owner), name)
        raise self._refusal(node)

    def _typed(self, node: ast.expr, kind: type[T]) -> T:
        value = self._constant(node)
        if not isinstance(value, kind):
            raise self._refusal(node)
        return value

    def _integer(self, node: ast.expr) -> int:
        is_register = isinstance(node, ast.Attribute) and self._constant(node.value) is self.module.register_class
        value = int(self._typed(node, int))
        if is_register or not -(2**63) <= value < 2**63:
            raise self._refusal(node)
        return value

    def _fault_class(self, node: ast.expr) -> type[Fault]:
        kind = self._typed(node, type)
        if not issubclass(kind, Fault):
            raise self._refusal(node)
        return kind

    def _refusal(self, node: ast.stmt | ast.expr | ast.pattern) -> NotInSubset:
        code = ast.unparse(node).partition("\n")[0]
        return NotInSubset(f"{self.function.__code__.co_filename}:{node.lineno}: a core cannot use `{code}`")


def _is_plain_function(function: object) -> bool:
    """Return whether something is a `def` at the top of a module, unwrapped, with only positional parameters."""
    if not isinstance(function, FunctionType) or function.__closure__ or not function.__qualname__.isidentifier():
        return False
    kinds = {parameter.kind for parameter in inspect.signature(function).parameters.values()}
    return kinds <= {inspect.Parameter.POSITIONAL_OR_KEYWORD}


@cache
def _tree(function: Callable[..., Any]) -> ast.FunctionDef:
    lines, first = inspect.getsourcelines(function)
    [definition] = ast.increment_lineno(ast.parse("".join(lines)), first - 1).body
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
