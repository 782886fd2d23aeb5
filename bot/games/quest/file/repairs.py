"""Works out what a line of invalid TOML was meant to say."""

import json
import re
import tomllib

_ASSIGNMENT = re.compile(r"\s*([\w.-]+)\s*[=:]\s*(\S.*?)\s*")
_HEADING = re.compile(r"\s*(\[\[?)\s*([a-z]+)[. ]([^\[\]\"']+?)\s*\]{0,2}\s*")
_ENTRY = re.compile(r"(?<=[=\[,])\s*([^\s=\[\]{},\"'][^=\[\]{},\"']*?)\s*(?=[,\]}])")
_BOOLEANS = {"true": "true", "yes": "true", "false": "false", "no": "false"}
_MAX_LINE = 5000


def repaired(line: str) -> str | None:
    """Return a line as valid TOML, or None if it is valid by itself or its meaning is in doubt."""
    if len(line) > _MAX_LINE or _is_valid(line):
        return None
    if heading := _HEADING.fullmatch(line):
        brackets, section, rest = heading.groups()
        ids = (part if re.fullmatch(r"[\w-]+", part, re.ASCII) else _text(part) for part in rest.split("."))
        line = f"{brackets}{section}.{'.'.join(ids)}{']' * len(brackets)}"
    elif assignment := _ASSIGNMENT.fullmatch(line):
        key, value = assignment.groups()
        is_nested = value[0] in "[{"
        line = f"{key} = {_ENTRY.sub(lambda entry: ' ' + _value(entry[1]), value) if is_nested else _value(value)}"
    return line.replace("[ ", "[") if _is_valid(line) else None


def _value(text: str) -> str:
    if _is_valid(f"key = {text}") or "=" in text:
        return text
    bare = re.sub(r"\s+#[^\"]*$", "", text).removesuffix(",")
    if _is_valid(f"key = {bare}"):
        return bare
    if re.fullmatch(r'"[^"]*"(?:\s*,\s*"[^"]*")+', bare):
        return f"[{bare}]"
    return _BOOLEANS.get(bare.casefold()) or _text(re.sub(r"^[\"'“„«]|[\"'”“»]$", "", bare))


def _text(words: str) -> str:
    return json.dumps(words.strip(), ensure_ascii=False)


def _is_valid(line: str) -> bool:
    try:
        tomllib.loads(line)
    except ValueError:
        return False
    return True
