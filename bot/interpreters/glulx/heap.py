"""Runs `malloc` and `mfree` (Glulx §2.9). The heap is at the end of memory, and exists only while it has a block."""

from bisect import bisect_left

from msgspec import Struct

from bot.interpreters.glulx.header import ALIGNMENT
from bot.interpreters.glulx.memory import StoryMemory
from bot.interpreters.turns import MAX_MEMORY
from bot.interpreters.wasm.subset import Fault

MAX_BLOCKS = 10_000
_BLOCK_COST = 10  # in instructions, for each block that is passed over


class Heap(Struct, array_like=True):
    start: int = 0
    blocks: list[tuple[int, int]] = []  # the address and length of each, in order

    def allocate(self, memory: StoryMemory, length: int) -> int:
        """Return the address of a new block in the first gap that fits, or 0 if there is no room."""
        memory.spend(_BLOCK_COST * len(self.blocks))
        at = start = self.start or memory.size
        index = 0
        for address, its_length in self.blocks:
            if at + length <= address:
                break
            at, index = address + its_length, index + 1
        if length == 0 or at + length > MAX_MEMORY or len(self.blocks) >= MAX_BLOCKS:
            return 0
        if at + length > memory.size:
            memory.resize(-(-(at + length) // ALIGNMENT) * ALIGNMENT)
        self.start = start
        self.blocks.insert(index, (at, length))
        return at

    def free(self, memory: StoryMemory, at: int) -> None:
        index = bisect_left(self.blocks, (at, 0))
        if index == len(self.blocks) or self.blocks[index][0] != at:
            raise Fault("it freed memory that it had not allocated")
        del self.blocks[index]
        if not self.blocks:
            memory.resize(self.start)
            self.start = 0

    def copy(self) -> "Heap":
        return Heap(self.start, list(self.blocks))
