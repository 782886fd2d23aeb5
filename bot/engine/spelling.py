"""Slips of the finger."""

import re
from collections.abc import Iterable


def is_slip(typed: str, meant: str) -> bool:
    """Whether one letter is added, lost, changed or swapped with its neighbour. The first letter and digits count."""
    if abs(len(typed) - len(meant)) > 1 or typed[:1] != meant[:1] or _digits(typed) != _digits(meant):
        return False
    at = next((at for at, (one, other) in enumerate(zip(typed, meant, strict=False)) if one != other), None)
    if at is None:
        return min(len(typed), len(meant)) > 2
    one, other = typed[at:], meant[at:]
    swapped = one[:2] == other[1::-1] and one[2:] == other[2:]
    return swapped or (len(meant) > 3 and (one[1:] in (other, other[1:]) or one == other[1:]))


def probably_meant(typed: str, known: Iterable[str]) -> str | None:
    """The one name that differs only in its case or spacing, by a slip, or by having further words."""
    wanted, names = _words(typed), {name: _words(name) for name in known}
    found = (
        [name for name, words in names.items() if "".join(words) == "".join(wanted)]
        or [name for name, words in names.items() if is_slip("".join(wanted), "".join(words))]
        or [name for name, words in names.items() if wanted and set(wanted) < set(words)]
    )
    return found[0] if len(found) == 1 else None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\s_-]+", name[:100].casefold())


def _digits(word: str) -> str:
    return "".join(filter(str.isdecimal, word))
