"""Parses a quest's TOML, and finds the line on which each key stands."""

import re
import tomllib
from collections.abc import Collection, Iterator
from typing import Any

from msgspec.structs import replace

from bot.engine import N_, Problem, _, shortened
from bot.engine.languages import ENGLISH, current_language
from bot.engine.spelling import probably_meant
from bot.games.quest.file.repairs import repaired

KeyPath = tuple[str | int, ...]

MAX_ERRORS = 100
MAX_DEPTH = 12
_MAX_SYNTAX_ERRORS = 30

# A text that is never closed is passed over whole, so that no file can make these patterns scan it twice.
_LONG_TEXT = r'"{3}(?:[^"\\]++|\\.|"(?!""))*+"{0,5}' + r"|'{3}(?:[^']++|'(?!''))*+'{0,5}"
_SHORT_TEXT = r'"(?:[^"\\\n]++|\\[^\n])*+"' + r"|'[^'\n]*+'"
_UNCLOSED = r"[“”„]{3}.*|[\"'“”„‘][^\n]*"
_TOKEN = re.compile(rf"#[^\n]*|{_LONG_TEXT}|{_SHORT_TEXT}|{_UNCLOSED}|[\[\]{{}}=,.\n]|[^\s\[\]{{}}=,.#]+", re.DOTALL)
# Word processors curl the quotes around a text. Those inside a text, or in a comment, are the author's own.
_CURLED = re.compile(
    rf"#[^\n]*|{_LONG_TEXT}|{_SHORT_TEXT}"
    r"|[“”„]{3}(?P<long>(?:[^“”„]++|[“”„](?![“”„]{2})|[“”](?=[“”]{3}))*+)[“”]{3}"
    r'|(?:(?![“”„]{3})[“”„]|"(?![^"\n]*+"))(?P<double>(?:[^“”„"\n]++|“[^“”\n]*+”(?=[^“”\n]*+[“”]))*+)[“”"]'
    r"|‘(?P<single>(?:[^‘’\n]++|’(?=\w))*+)’"
    rf"|(?P<space>[\xa0\u2000-\u200b\u202f\u3000\ufeff])|{_UNCLOSED}",
    re.DOTALL,
)
_STATEMENT = re.compile(r"\s*(\[|#|$|[\w.\"-]+\s*=)")
_BARE_VALUE = re.compile(r"""\s*+[\w.-]++\s*+=\s*+([^"'\[{#][^"#=]*+)(?:#|$)""")
_SYNTAX_FIXES = {
    "Invalid value": N_(
        'Put text in straight double quotes, as in name = "Yard", and write true and false in lower case.'
    ),
    "Illegal character": N_('Close the quotes on the same line, or put a text of several lines between """ and """.'),
    "Unterminated": N_("Close the quotes."),
    "Cannot overwrite": N_("This key is already given above. Keep one of the two."),
    "Cannot declare": N_("This heading is already used above. Give one of the two another id."),
    "Expected '='": N_('Write key = "value". A key has no spaces, and a comment starts with #.'),
    "Expected newline": N_('Write one key to a line. A quote inside a text is written \\".'),
    "Expected ']'": N_("An id in a heading has only the letters A to Z, digits, - and _, unless it is in quotes."),
    "Unescaped": N_("Write a backslash twice."),
    "Unclosed": N_(
        "Put text in quotes and a comma between entries, and close the bracket. A { table } must stay on one line."
    ),
    "Invalid initial": N_("A { table } must stay on one line, with no comma after its last entry."),
}


class _Unquoted(Problem, frozen=True):
    """Describes a value that needs quotes. Its fix already shows them."""


class TomlSource:
    """Parses a quest's text, then collects what is wrong with it, each problem at the line of its key."""

    def __init__(self, text: str) -> None:
        self.errors: list[Problem] = []
        self.warnings: list[Problem] = []
        text = _CURLED.sub(self._straighten, text)
        self._repairs: dict[int, Problem] = {}  # by line
        lines = text.split("\n")
        self.table = self._parse(lines) if self._shallow(list(_tokens(text))) else None
        self._lines = _Locator(list(_tokens("\n".join(lines)))).lines if self.table is not None else {}

    def line(self, path: KeyPath) -> int:
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)

    def error(self, path: KeyPath, cause: str, fix: str = "") -> None:
        if len(self.errors) < MAX_ERRORS:
            self.errors.append(Problem(self.line(path), cause, fix))

    def forget_repair(self, path: KeyPath) -> None:
        """Take back the advice to put a value in quotes, now that its key has proved to want no text."""
        if problem := self._repairs.pop(self.line(path), None):
            self.errors.remove(problem)

    def warn(self, path: KeyPath, cause: str, fix: str) -> None:
        if len(self.warnings) < MAX_ERRORS:
            self.warnings.append(Problem(self.line(path), cause, fix))

    def unknown(self, path: KeyPath, noun: str, name: str, known: Collection[str], otherwise: str) -> None:
        """Report a name that is not among the `known`, with the one that was probably meant."""
        if len(self.errors) < MAX_ERRORS:
            near = probably_meant(name, known)
            fix = _("Did you mean “{near}”?", near=near) if near else otherwise
            self.error(path, _("There is no {noun} “{name}”.", noun=noun, name=shortened(name)), fix)

    def _straighten(self, found: re.Match[str]) -> str:
        if found.lastgroup is None:
            return found[0]
        if found.lastgroup == "space":
            return " "
        if not self.warnings:
            line = found.string.count("\n", 0, found.start()) + 1
            fix = _("Turn off smart quotes, or write the quest in a plain text editor.")
            self.warnings.append(Problem(line, _("Curly quotes around a text were read as straight ones."), fix))
        quote = '"""' if found.lastgroup == "long" else '"'
        return f"{quote}{found[found.lastgroup]}{quote}"

    def _shallow(self, tokens: list[tuple[str, int]]) -> bool:
        """Return whether the nesting is within the limit. The parser's time and stack grow steeply with it."""
        brackets = dots = 0
        for token, line in tokens:
            brackets = max(0, brackets + (token in "[{") - (token in "]}"))
            dots = 0 if token in "\n=," else dots + (token == ".")
            if brackets > MAX_DEPTH or dots > 4 * MAX_DEPTH:
                fix = _("Check that every bracket and quote above is closed.")
                self.errors.append(Problem(line, _("This is nested deeper than any quest needs."), fix))
                return False
        return True

    def _parse(self, lines: list[str]) -> dict[str, Any] | None:
        """Parse the lines. The parser stops at its first error, so each faulty line is changed to find the next.

        If it is plain what every such line meant, the table is returned, and its other faults are found in one go.
        """
        is_whole = True
        while len(self.errors) < _MAX_SYNTAX_ERRORS:
            try:
                table = tomllib.loads("\n".join(lines))
            except ValueError as error:
                problem = _syntax_problem(str(error), lines)
            else:
                return table if is_whole else None
            faulty, following = [*lines, ""][problem.line - 1 : problem.line + 1]
            is_one_line = _STATEMENT.match(following) and not re.search(r"\"{3}|'{3}", faulty)
            repair = repaired(faulty) if is_one_line and problem.line not in self._repairs else None
            if repair:
                if not isinstance(problem, _Unquoted):
                    problem = replace(problem, fix=_("Write it like this: {repair}", repair=shortened(repair, 200)))
                self._repairs[problem.line] = problem
            self.errors.append(problem)
            if not (repair or (is_one_line and re.match(r"\s*[\w.-]+\s*=(?!\s*[\[{])", faulty))):
                break
            lines[problem.line - 1], is_whole = repair or "", is_whole and bool(repair)
        return None


def _syntax_problem(message: str, lines: list[str]) -> Problem:
    cause, _at, place = message.partition(" (at ")
    if cause.startswith("Exceeds the limit"):
        line = next((number for number, text in enumerate(lines, 1) if re.search(r"[\d_]{999}", text)), 1)
        return Problem(line, _("This number is far too long."))
    line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else len(lines)
    fix = next((_(fix) for start, fix in _SYNTAX_FIXES.items() if cause.startswith(start)), "")
    if re.search("=\\s*[“”„‘’«»]|[“”’»]\\s*$", lines[line - 1]):
        fix = _('The line has curly quotes: put straight ones (") around the text.')
    if number := re.search(r"=\s*\[?\s*(0\d+)\b(?![/:.-])", lines[line - 1]):
        return _Unquoted(
            line, _("A number cannot start with 0."), _('Put it in quotes: "{value}".', value=shortened(number[1]))
        )
    # The parser stops inside a value that only starts as a number or a date does, such as 3/8 or 12 apples.
    bare = _BARE_VALUE.match(lines[line - 1]) if cause.startswith(("Expected newline", "Invalid date")) else None
    if bare and not (value := bare[1].strip()).endswith(","):
        return _Unquoted(
            line,
            _("“{value}” is not a number.", value=shortened(value)),
            _('Put it in quotes: "{value}".', value=shortened(value)),
        )
    return Problem(line, _not_toml(cause), fix)


def _not_toml(cause: str) -> str:
    """Return the parser's own words only to an English reader. The fix says what to do in any language."""
    if current_language.get() is not ENGLISH:
        return _("This is not valid TOML.")
    return "This is not valid TOML: " + shortened(cause[:1].lower() + cause[1:], 100) + "."


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for found in _TOKEN.finditer(text):
        if not found[0].startswith("#"):
            yield found[0], line
        line += found[0].count("\n")


class _Locator:
    """Walks the tokens of valid TOML and notes the first line of every key and list entry, which tomllib forgets."""

    def __init__(self, tokens: list[tuple[str, int]]) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._tokens = [("\n", 0), *reversed(tokens)]
        self._last_entry: dict[KeyPath, int] = {}
        table: KeyPath = ()
        while self._tokens:
            if self._accept("["):
                table = self._heading()
            elif not self._accept("\n"):
                self._value(self._key(table))

    def _accept(self, *wanted: str) -> bool:
        found = self._tokens[-1][0] in wanted
        if found:
            self._tokens.pop()
        return found

    def _heading(self) -> KeyPath:
        repeated, line = self._accept("["), self._tokens[-1][1]
        path = self._key(())
        if repeated:
            self._accept("]")
            self._last_entry[path] = self._last_entry.get(path, -1) + 1
            path = (*path, self._last_entry[path])
        self.lines[path] = line
        return path

    def _key(self, path: KeyPath) -> KeyPath:
        while not self._accept("=", "]"):
            token, line = self._tokens.pop()
            if token != ".":
                if path in self._last_entry:
                    path = (*path, self._last_entry[path])
                path = (*path, tomllib.loads(f"key = {token}")["key"] if token[0] in "\"'" else token)
                self.lines.setdefault(path, line)
        return path

    def _value(self, path: KeyPath) -> None:
        if self._accept("{"):
            while not self._accept("}"):
                if not self._accept(",", "\n"):
                    self._value(self._key(path))
        elif self._accept("["):
            index = 0
            while not self._accept("]"):
                if not self._accept(",", "\n"):
                    self.lines[*path, index] = self._tokens[-1][1]
                    self._value((*path, index))
                    index += 1
        else:
            while self._tokens[-1][0] not in (",", "]", "}", "\n"):
                self._tokens.pop()
