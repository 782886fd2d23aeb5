"""Translates messages with gettext, into the language of whoever will read them.

Each sentence is one whole message with named values: `_("{name} goes {direction}.", name=name, direction=way)`.
Text that is defined on import is marked with `N_`, and passed through `_` when it is shown.
"""

import re
from collections.abc import Iterable
from typing import Literal

from babel import lists, numbers

from bot.engine.bidi import RIGHT_TO_LEFT, isolated
from bot.engine.languages import current_language

_AFTER_WIDE_MARK = re.compile("(?<=[。！？]) ")


def _(message: str, /, **values: object) -> str:
    """Return a message in the reader's language, with the values put in its `{placeholders}`."""
    text = current_language.get().catalogue.gettext(message) if message else ""
    return _filled(text, values) if values else text


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Return the form of a message that suits `count`, which the message has as `{count}`."""
    return _filled(
        current_language.get().catalogue.ngettext(singular, plural, count), values | {"count": number(count)}
    )


def pgettext(context: str, message: str, /, **values: object) -> str:
    """Return a message that is too short to translate without its `context`, in the reader's language."""
    text = current_language.get().catalogue.pgettext(context, message)
    return _filled(text, values) if values else text


def _filled(text: str, values: dict[str, object]) -> str:
    filled = text.format_map(values)
    if filled.isascii() or not RIGHT_TO_LEFT.search(filled):
        return filled
    return text.format_map({name: isolated(it) if isinstance(it, str) else it for name, it in values.items()})


def N_(message: str) -> str:  # noqa: N802 (gettext's own name)
    """Mark a message for translation, and return it unchanged. Pass it to `_` when it is shown."""
    return message


def number(value: float) -> str:
    """Return a number as the reader's language writes it."""
    return numbers.format_decimal(value, locale=current_language.get().locale)


def percent(chance: float) -> str:
    """Return a chance as `0.4%`, `33%` or `99.9%`. Rounding never gives 0% or 100%, which mean that it is certain."""
    near_certain = 0 < chance < 0.01 or 0.99 < chance < 1
    value = min(max(round(chance * 100, 1), 0.1), 99.9) if near_certain else round(chance * 100)
    return _("{number}%", number=number(value))


def format_list(items: list[str], style: Literal["standard", "or"]) -> str:
    return lists.format_list(items, style, current_language.get().locale)


def sentences(*parts: str) -> str:
    """Join whole sentences into a paragraph, leaving out empty ones."""
    text = " ".join(part for part in parts if part)
    return text if text.isascii() else _AFTER_WIDE_MARK.sub("", text)


def with_commas(items: Iterable[str]) -> str:
    return pgettext("between items", ", ").join(items)


def with_semicolons(items: Iterable[str]) -> str:
    return pgettext("between items", "; ").join(items)


def labelled(label: str, value: str) -> str:
    pattern = N_("{label}: {value}")
    return _(pattern).format(label=label, value=value)  # a value may be a whole sentence, so it is not isolated
