"""Runs the floating-point instructions (Glulx §2.12 to §2.15). Python raises where IEEE 754 gives infinity or NaN."""

import math
import operator
import struct
from collections.abc import Callable, Sequence

from bot.interpreters.glulx.core.opcodes import Op
from bot.interpreters.glulx.core.state import MASK, signed


def calculate(op: Op, operands: Sequence[int]) -> list[int]:
    """Return the words that an instruction stores, in order. For a branch, that is 1 if it is taken."""
    if op in (Op.NUMTOF, Op.NUMTOD):
        return (_single if op == Op.NUMTOF else _double)(signed(operands[0]))
    is_double = op > Op.NUMTOD and op != Op.FTOD
    data = struct.pack(f">{len(operands)}I", *operands)
    numbers = struct.unpack(f">{len(data) // 8}d" if is_double else f">{len(operands)}f", data)
    if op in _TESTS:
        return [_TESTS[op](*numbers)]
    if op in _ROUNDINGS:
        return [_integer(numbers[0], _ROUNDINGS[op])]
    if op == Op.FMOD:
        return _single(_remainder(*numbers)) + _single(_quotient(*numbers))
    try:
        value = _FUNCTIONS[op](*numbers)
    except ValueError:
        value = math.nan
    except OverflowError:
        value = math.inf
    return _double(value) if op.shape.endswith("SS") else _single(value)


def _single(value: float) -> list[int]:
    try:
        return [int.from_bytes(struct.pack(">f", value))]
    except OverflowError:
        return _single(math.copysign(math.inf, value))


def _double(value: float) -> list[int]:
    """Return a double as two words. The low word is stored first."""
    return list(struct.unpack("<2I", struct.pack("<d", value)))


def _integer(value: float, rounded: Callable[[float], int]) -> int:
    if not math.isfinite(value):
        value = math.copysign(MASK, value)
    return max(-0x80000000, min(rounded(value), 0x7FFFFFFF)) & MASK


def _nearest(value: float) -> int:
    fraction, whole = math.modf(value)
    return int(whole) + int(2 * fraction)


def _ceil(value: float) -> float:
    return math.copysign(math.ceil(value), value) if math.isfinite(value) else value


def _floor(value: float) -> float:
    return -_ceil(-value)


def _sign(value: float) -> float:
    return math.copysign(1, value)


def _divide(dividend: float, divisor: float) -> float:
    return dividend / divisor if divisor else dividend * math.copysign(math.inf, divisor)


def _remainder(dividend: float, divisor: float) -> float:
    return math.nan if math.isinf(dividend) or divisor == 0 else math.fmod(dividend, divisor)


def _quotient(dividend: float, divisor: float) -> float:
    quotient = _divide(dividend - _remainder(dividend, divisor), divisor)
    return math.copysign(quotient, _sign(dividend) * _sign(divisor))


def _log(value: float) -> float:
    return math.log(value) if value else -math.inf


def _power(base: float, exponent: float) -> float:
    infinity = math.copysign(math.inf, base) if exponent % 2 == 1 else math.inf
    try:
        return infinity if base == 0 and exponent < 0 else math.pow(base, exponent)
    except OverflowError:
        return infinity


def _near(one: float, other: float, tolerance: float) -> bool:
    if math.isinf(one) and math.isinf(other):
        return one == other and not math.isnan(tolerance)
    return abs(one - other) <= abs(tolerance)


def _far(one: float, other: float, tolerance: float) -> bool:
    return not _near(one, other, tolerance)


_ROUNDINGS: dict[Op, Callable[[float], int]] = {
    Op.FTONUMZ: int, Op.DTONUMZ: int,
    Op.FTONUMN: _nearest, Op.DTONUMN: _nearest,
}  # fmt: skip
_FUNCTIONS: dict[Op, Callable[..., float]] = {
    Op.FTOD: float, Op.DTOF: float,
    Op.CEIL: _ceil, Op.DCEIL: _ceil,
    Op.FLOOR: _floor, Op.DFLOOR: _floor,
    Op.FADD: operator.add, Op.DADD: operator.add,
    Op.FSUB: operator.sub, Op.DSUB: operator.sub,
    Op.FMUL: operator.mul, Op.DMUL: operator.mul,
    Op.FDIV: _divide, Op.DDIV: _divide,
    Op.DMODR: _remainder, Op.DMODQ: _quotient,
    Op.SQRT: math.sqrt, Op.DSQRT: math.sqrt,
    Op.EXP: math.exp, Op.DEXP: math.exp,
    Op.LOG: _log, Op.DLOG: _log,
    Op.POW: _power, Op.DPOW: _power,
    Op.SIN: math.sin, Op.DSIN: math.sin,
    Op.COS: math.cos, Op.DCOS: math.cos,
    Op.TAN: math.tan, Op.DTAN: math.tan,
    Op.ASIN: math.asin, Op.DASIN: math.asin,
    Op.ACOS: math.acos, Op.DACOS: math.acos,
    Op.ATAN: math.atan, Op.DATAN: math.atan,
    Op.ATAN2: math.atan2, Op.DATAN2: math.atan2,
}  # fmt: skip
_TESTS: dict[Op, Callable[..., bool]] = {
    Op.JFEQ: _near, Op.JDEQ: _near,
    Op.JFNE: _far, Op.JDNE: _far,
    Op.JFLT: operator.lt, Op.JDLT: operator.lt,
    Op.JFLE: operator.le, Op.JDLE: operator.le,
    Op.JFGT: operator.gt, Op.JDGT: operator.gt,
    Op.JFGE: operator.ge, Op.JDGE: operator.ge,
    Op.JISNAN: math.isnan, Op.JDISNAN: math.isnan,
    Op.JISINF: math.isinf, Op.JDISINF: math.isinf,
}  # fmt: skip
