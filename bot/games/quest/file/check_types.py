"""Checks parsed TOML against the types in `spec`. msgspec would stop at the first fault, and authors want all."""

import unicodedata
from functools import cache
from typing import Any

from msgspec import inspect

from bot.engine import N_, _, listed, number, shortened
from bot.games.quest.file.spec import QuestFile
from bot.games.quest.file.toml_source import KeyPath, TomlSource

_FORMS: dict[type[inspect.Type], tuple[type, str]] = {
    inspect.StrType: (str, N_("text in quotes")),
    inspect.LiteralType: (str, N_("text in quotes")),
    inspect.IntType: (int, N_("a whole number")),
    inspect.FloatType: (float, N_("a number")),
    inspect.BoolType: (bool, N_("true or false")),
    inspect.ListType: (list, N_("a list in square brackets")),
    inspect.DictType: (dict, N_("a table")),
    inspect.StructType: (dict, N_("a table")),
}
# Words that authors try, which no measure of spelling would connect with the right key.
_MEANT = {
    "description": "text", "desc": "text", "if": "needs", "requires": "needs", "location": "in", "room": "in",
    "hint": "nudge", "clue": "nudge", "options": "choices", "health": "hp", "score": "points",
    "image": "picture", "attempts": "tries", "tolerance": "within", "margin": "within", "max": "most",
    "cost": "adds", "price": "adds", "repeat": "once", "or": "any", "lang": "language",
    "each_turn": "per_turn", "timer": "clock", "time": "adds",
}  # fmt: skip
_EXAMPLES = {
    "picture": '{ file = "hall.png", alt = "What it shows" }',
    "adds": "{ coins = 3 }",
    "failed": '{ text = "What happens." }',
    "runs_out": '{ text = "What happens.", ends = "late" }',
    "scenery": '{ clock = "It has stopped." }',
}


def check_types(source: TomlSource) -> QuestFile:
    """Return the file with each fault reported and left out, so that the checks of names can run on the rest."""
    quest: QuestFile = _read(source, source.table, _quest_type(), ())
    return quest


@cache
def _quest_type() -> inspect.Type:
    return inspect.type_info(QuestFile)


def _forms(wanted: inspect.Type) -> list[inspect.Type]:
    choices = wanted.types if isinstance(wanted, inspect.UnionType) else (wanted,)
    return [choice for choice in choices if type(choice) in _FORMS]


def _read(source: TomlSource, value: Any, wanted: inspect.Type, path: KeyPath) -> Any:
    """Return a value as the wanted type, or report why it is not one and return None."""
    forms = _forms(wanted)
    if type(value) in (int, float) and any(isinstance(form, inspect.FloatType) for form in forms):
        return _read_number(source, value, forms, path)
    if type(value) is int and value.bit_length() < 64 and isinstance(forms[0], inspect.StrType):
        value = str(value)  # `start = 1` means what it seems to
    form = next((form for form in forms if type(value) is _FORMS[type(form)][0]), None)
    match form:
        case inspect.StructType():
            return _read_table(source, value, form, path)
        case inspect.IntType(ge=int(least), le=int(most)) if not least <= value <= most:
            source.error(
                path, _("{key} must be from {least} to {most}.", key=_key(path), least=number(least), most=number(most))
            )
        case inspect.LiteralType(values=values) if value not in values:
            source.error(
                path, _("{key} must be {items}.", key=_key(path), items=listed((f"“{it}”" for it in values), "or"))
            )
        case inspect.StrType():
            value = unicodedata.normalize("NFC", value).strip()
            return value if _fits(source, len(value), form, _("characters"), path) else None
        case inspect.ListType() | inspect.DictType():
            return (
                _read_entries(source, value, form, path)
                if _fits(source, len(value), form, _("entries"), path)
                else None
            )
        case None:
            expected = listed((_(_FORMS[type(form)][1]) for form in forms), "or")
            source.forget_repair(path)
            source.error(
                path,
                _("{key} must be {expected}.", key=_key(path), expected=expected),
                _form_fix(value, forms[0], path),
            )
        case _:
            return value
    return None


def _read_number(source: TomlSource, value: float, forms: list[inspect.Type], path: KeyPath) -> float | None:
    if value < 0 and any(isinstance(form, inspect.FloatType) and form.ge == 0 for form in forms):
        source.error(path, _("{key} cannot be below 0.", key=_key(path)))
    elif value and not 1e-30 < abs(value) < 1e30:
        source.error(
            path, _("{key} is a number with more than 30 digits, or with none.", key=_key(path)), _("Put it in quotes.")
        )
    else:
        return value
    return None


def _read_entries(source: TomlSource, value: Any, form: inspect.ListType | inspect.DictType, path: KeyPath) -> Any:
    if isinstance(form, inspect.ListType):
        entries = [_read(source, entry, form.item_type, (*path, index)) for index, entry in enumerate(value)]
        return None if None in entries else entries
    named = {}
    for key, entry in value.items():
        if not 0 < len(key) <= 64 or key.startswith("#") or key != key.strip():
            source.error((*path, key), _("An id has 1 to 64 characters, and starts with neither # nor a space."))
        elif (read := _read(source, entry, form.value_type, (*path, key))) is not None:
            named[unicodedata.normalize("NFC", key)] = read
        elif path == ("counters",):
            named[key] = 0  # so that each use of it is not a fault too
    return named


def _read_table(source: TomlSource, table: dict[str, Any], form: inspect.StructType, path: KeyPath) -> Any:
    fields = {field.encode_name: field for field in form.fields}
    unknown_keys = [key for key in table if key not in fields]
    for key in unknown_keys:
        if _MEANT.get(key) in fields:
            source.error(
                (*path, key), _("There is no key “{key}”.", key=key), _("Did you mean “{near}”?", near=_MEANT[key])
            )
        elif key in QuestFile.__struct_fields__ and key not in ("name", "text") and path:
            source.error(
                (*path, key),
                _("“{key}” belongs to the quest as a whole.", key=key),
                _("Move it above the first [heading]."),
            )
        else:
            source.unknown((*path, key), _("key"), key, fields, _("The keys here are {items}.", items=listed(fields)))
    values = {}
    for key, field in fields.items():
        value = _read(source, table[key], field.type, (*path, key)) if key in table else None
        if value is not None:
            values[field.name] = value
        elif field.required:
            values[field.name] = _FORMS[type(_forms(field.type)[0])][0]()  # empty, which later checks pass over
            if key not in table and not any(
                error.fix == _("Did you mean “{near}”?", near=key) for error in source.errors
            ):
                source.error(path, _("{table} has no “{key}”.", table=_key(path), key=key), _("Add it."))
    return form.cls(**values)


def _fits(
    source: TomlSource, size: int, form: inspect.StrType | inspect.ListType | inspect.DictType, unit: str, path: KeyPath
) -> bool:
    least, most = form.min_length or 0, form.max_length or size
    if size > most:
        source.error(
            path,
            _(
                "{key} has {size} {unit}, and the limit is {most}.",
                key=_key(path),
                size=number(size),
                unit=unit,
                most=number(most),
            ),
        )
    elif size < least:
        source.error(
            path,
            _("{key} needs {least} {unit}.", key=_key(path), least=least, unit=unit)
            if size
            else _("{key} is empty.", key=_key(path)),
        )
    return least <= size <= most


def _form_fix(value: object, form: inspect.Type, path: KeyPath) -> str:
    if isinstance(form, inspect.IntType | inspect.FloatType) and isinstance(value, str):
        return _("Write it in digits, with no quotes.")
    if path[-1] in _EXAMPLES:
        return _("Write it like this: {path} = {examples}", path=path[-1], examples=_EXAMPLES[str(path[-1])])
    heading = shortened(".".join(part for part in path if isinstance(part, str)), 80)
    if isinstance(form, inspect.ListType) and isinstance(value, dict):
        return _("Head each one with double brackets: [[{heading}]].", heading=heading)
    if isinstance(form, inspect.DictType) and isinstance(value, list):
        return _("Head each one with its own id: [{heading}.id].", heading=heading)
    return ""


def _key(path: KeyPath) -> str:
    named = [part for part in path if isinstance(part, str)]
    if not named:
        return _("The quest")
    key = shortened(named[-1])
    return _("An entry of “{key}”", key=key) if isinstance(path[-1], int) else _("“{words}”", words=key)
