"""Stores dynamic memory as its difference from the story's file, as the Quetzal save format does (Quetzal §3.2).

Each byte is XORed with what it was. A zero and then a byte `n` stand for `n + 1` bytes that have not changed.
"""

from bot.interpreters.zcode.core.state import R, changes, original, spend, story


def record_changes() -> None:
    spend(R.static)
    R.changed = 0
    coded = 0  # the address up to which `changes` is complete
    for block in range(0, R.static, 4):
        if story.word(block) != original.word(block):
            for at in range(block, block + 4):
                if story.u8(at) != original.u8(at):
                    _add_unchanged(at - coded)
                    _add(story.u8(at) ^ original.u8(at))
                    coded = at + 1


def apply_changes() -> None:
    """Apply the recorded changes to dynamic memory, which must be as the file has it."""
    at = 0
    index = 0
    while index < R.changed and at < R.static:
        if changes.u8(index):
            story.set_u8(at, story.u8(at) ^ changes.u8(index))
        else:
            index += 1
            at += changes.u8(index)
        index += 1
        at += 1


def _add_unchanged(count: int) -> None:
    while count > 0:
        _add(0)
        _add(255 if count > 256 else count - 1)
        count -= 256


def _add(byte: int) -> None:
    changes.set_u8(R.changed, byte)
    R.changed += 1
