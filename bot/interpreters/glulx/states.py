"""Defines what saving and undoing keep of a machine, and keeps such states small."""

from typing import Self

from msgspec import Struct

from bot.interpreters.glulx.difference import Difference
from bot.interpreters.glulx.heap import Heap
from bot.interpreters.snapshots import KEPT_UNDOS

_MAX_OLDER_BYTES = 2 << 20


class State(Struct, frozen=True):
    ram: bytes
    stack: bytes  # with a call stub on top, which says where to carry on
    heap: Heap


class PackedState(Struct, frozen=True, array_like=True):
    """Holds a state with its RAM as the difference from some other RAM."""

    ram: Difference
    stack: bytes
    heap: Heap

    @classmethod
    def of(cls, state: State, base: bytes) -> Self:
        return cls(Difference.between(base, state.ram), state.stack, state.heap)

    def unpacked(self, base: bytes) -> State:
        return State(self.ram.applied_to(base), self.stack, self.heap)

    @property
    def size(self) -> int:
        """Return roughly how many bytes the state takes."""
        return len(self.ram.changes) + len(self.stack) + 8 * len(self.heap.blocks)


class UndoChain:
    """Keeps the newest state whole, and each older one as its difference from the next newer.

    So a turn works out two differences, however many states there are, and passes the others along untouched.
    """

    def __init__(self, packed: list[PackedState], present: bytes) -> None:
        self.newest = packed[0].unpacked(present) if packed else None
        self._older = packed[1:]

    def push(self, state: State) -> int:
        """Add a state, and return how many bytes had to be packed for that."""
        previous, self.newest = self.newest, state
        if previous is None:
            return 0
        packed = PackedState.of(previous, state.ram)
        self._older = [packed, *self._older[: 2 * KEPT_UNDOS]]
        while sum(each.size for each in self._older) > _MAX_OLDER_BYTES:
            self._older.pop()
        return packed.size

    def pop(self) -> State | None:
        state = self.newest
        self.newest = self._older.pop(0).unpacked(state.ram) if state and self._older else None
        return state

    def packed(self, present: bytes) -> list[PackedState]:
        return [PackedState.of(self.newest, present), *self._older[: KEPT_UNDOS - 1]] if self.newest else []
