"""Reads and writes the stack in a form that does not depend on how the core lays it out."""

from array import array

from msgspec import Struct

from bot.interpreters.zcode.core.state import FRAME_BYTES, STACK_BYTES, R

_HEADER = FRAME_BYTES // 4
_EMPTY = bytes(STACK_BYTES)


class Frame(Struct, frozen=True, array_like=True):
    return_to: int = 0
    result: int = 0
    arguments: int = 0
    variables: list[int] = []
    values: list[int] = []


def read_frames(stack: memoryview, registers: type[R]) -> list[Frame]:
    words, frames = stack[: registers.sp].cast("I").tolist(), []
    at, end = registers.frame // 4, len(words)
    for _ in range(registers.depth + 1):
        return_to, caller, result, arguments, count = words[at - _HEADER : at]
        frames.append(Frame(return_to, result, arguments, words[at : at + count], words[at + count : end]))
        at, end = caller // 4, at - _HEADER
    return frames[::-1]


def write_frames(stack: memoryview, registers: type[R], frames: list[Frame]) -> None:
    words, caller = array("I"), 0
    for frame in frames:
        words.extend((frame.return_to, caller, frame.result, frame.arguments, len(frame.variables)))
        caller = 4 * len(words)
        words.extend(frame.variables + frame.values)
    stack[:STACK_BYTES] = _EMPTY  # a story can read a little past the top, and must not find another game there
    stack[: 4 * len(words)] = words.tobytes()
    registers.sp, registers.frame, registers.depth = 4 * len(words), caller, len(frames) - 1
    registers.floor = caller + 4 * len(frames[-1].variables)
