"""Keeps a right-to-left name from reordering the line that it is in."""

import re

_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
# A closed pair around such letters, with no other control inside, can affect nothing outside it.
ISOLATED = f"\u2068(?=[^\u2068\u2069]*[{_LETTERS}])[^\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]*\u2069"
_ISOLATED = re.compile(ISOLATED)


def isolated(name: str) -> str:
    """Return a name wrapped in Unicode's isolation marks if it has right-to-left letters, and otherwise unchanged."""
    if name.isascii() or not RIGHT_TO_LEFT.search(name) or "\u2068" in name:
        return name
    wrapped = f"\u2068{name}\u2069"
    return wrapped if _ISOLATED.fullmatch(wrapped) else name
