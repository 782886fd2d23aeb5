"""Recognises typing mistakes."""

import re
from collections.abc import Iterable


def is_swap(typed: str, meant: str) -> bool:
    """Return whether two words differ only in the order of two neighbouring letters."""
    one, other = _from_first_difference(typed, meant)
    return one != other and one[:2] == other[1::-1] and one[2:] == other[2:] and _digits(typed) == _digits(meant)


def is_one_edit(typed: str, meant: str) -> bool:
    """Return whether two words differ by one letter that is added, lost, changed or swapped with its neighbour."""
    one, other = _from_first_difference(typed, meant)
    return is_swap(typed, meant) or (one != other and (one[1:] in (other, other[1:]) or one == other[1:]))


def is_slip(typed: str, meant: str) -> bool:
    """Return whether `typed` is likelier a mistyping of `meant` than another word, as `tke` is and `rake` is not."""
    if is_swap(typed, meant):
        return True
    if typed[:1] != meant[:1] or _digits(typed) != _digits(meant):
        return False
    if typed.startswith(meant) or meant.startswith(typed):
        return abs(len(typed) - len(meant)) <= 1 and min(len(typed), len(meant)) > 2
    return len(meant) > 3 and is_one_edit(typed, meant)


def probably_meant(typed: str, known: Iterable[str]) -> str | None:
    """Return the one known name that differs from what was typed only in case, spacing, a slip or further words."""
    wanted, names = _words(typed), {name: _words(name) for name in known}
    found = (
        [name for name, words in names.items() if "".join(words) == "".join(wanted)]
        or [name for name, words in names.items() if is_slip("".join(wanted), "".join(words))]
        or [name for name, words in names.items() if wanted and set(wanted) < set(words)]
    )
    return found[0] if len(found) == 1 else None


def _from_first_difference(one: str, other: str) -> tuple[str, str]:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    shared = next(differences, min(len(one), len(other)))
    return one[shared:], other[shared:]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\s_-]+", name[:100].casefold())


def _digits(word: str) -> str:
    return "".join(filter(str.isdecimal, word))
