"""Recognises text that is in none of our formats, so that it is named and not mistaken for a grid."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from bot.engine import N_, Problem, _

_SAMPLE = 60_000  # characters
_DIRECTION = r"(?:north|south|east|west|up|down|(?:north|south)-?(?:east|west))"

# A kind, a pattern of its lines, how many of those settle it, and its extensions.
_KINDS = (
    (N_("a Twine story"), r":: *\S|<tw-storydata|.*\[\[[^\]\[\n]+(?:\||->)[^\]\[\n]+\]\]", 2, "twee tw tw2"),
    (
        N_("a MUD's area or world file"),
        r"#\d+\n.*~$|#(?:AREA|AREADATA|ROOMS|MOBILES|RESETS)\b",
        1,
        "wld are mob zon",
    ),
    (
        N_("the source of an Ink story"),
        r"={2,} *\w+ *=*$|[ \t]*-> *\w+$|[ \t]*[*+] +\[.+\]|(?:VAR|INCLUDE) \w",
        3,
        "ink",
    ),
    (
        N_("Inform source"),
        r".* is (?:a room\b|(?:north|south|east|west) of [^.\n]+\.)|Object +\w+|Include \"",
        3,
        "ni inf",
    ),
    (N_("XML, but no Trizbort map"), r"\A\s*<\?xml(?![\s\S]*<trizbort)", 1, ""),
    (N_("JSON, but no Trizbort map"), r'\A\s*(?:\[\s*)?[{\[]\s*["\d](?![\s\S]*(?:elements|settings|Room)")', 1, ""),
    (N_("a web page"), r"\s*<(?:!doctype html|html)\b", 1, "html htm"),
    (
        N_("a program's source code"),
        r"#include\b|#!/|(?:from [\w.]+ )?import [\w.{*]+.*(?<!\.)$|[ \t]*(?:def|function) \w+\(|.*\) *\{$|.*\);$",
        3,
        "py js ts c h cc cpp hpp java cs rb go rs lua sh",
    ),
    ("YAML", r" *(?:- )?[\w-]+:$\n +(?:- |[\w-]+:)", 2, "yaml yml"),
    (N_("a drawing of a maze"), r"([A-Z█@%])\1{3,}$|(?:\+-+){3,}\+$", 2, ""),
)

_RULE = re.compile(r"[-=_*~+|#`{}\[\]();$ ]+$")
_KEY = re.compile(
    rf"""["']?({_DIRECTION}|[nsew]|name|title|desc\w*|text|id|room|location|exits?|items?|type|x|y)["']? *[:=]""", re.I
)
_EXIT = re.compile(rf"(?i:{_DIRECTION}|[nsew])\W+\d+\b|(?:NORTH|SOUTH|EAST|WEST|UP|DOWN):? +\S+$")
_CODE = re.compile(r".*[{};]$|[\w.\[\]]+ *[:+]?= *\S|\[[\w .-]+\]$|[\w -]{1,30}:$|</?\w+[^>]*>$")
_TECHNICAL = re.compile(
    r"^(?:[%;!\\]|--|/\*|\* *$|\.\. |[A-Z]\w+-\w+: )|`|\w_\w|\w=\S|[a-z]\(|(?<![/:.\w])\w*/\w+/\w|::\w|\w\.\w+\.\w"
)
_CELLS = re.compile(r"[,;](?=\S)(?!\d{3}\b)|\t")
_SENTENCE_END = tuple(".!?…\"”'’):。")


def kind_of(text: str, filename: str) -> str | None:
    """Return what the text plainly is, such as “a Twine story”, or None."""
    sample, extension = text[:_SAMPLE], filename.rpartition(".")[2].casefold()
    sample = "\n".join(line[:300].rstrip() for line in sample.split("\n"))
    for kind, pattern, needed, extensions in _KINDS:
        found = sum(1 for _found in re.finditer(f"^(?:{pattern})", sample, re.MULTILINE))
        if found >= needed or extension in extensions.split():
            return _(kind)
    return None


def refusal(kind: str | None, formats: Sequence[str], doubt: str = "") -> Problem:
    looks = _("It looks like {kind}.", kind=kind) if kind else doubt
    cause = _("The file is in none of the formats that Lamplighter reads. {looks}", looks=looks).strip()
    return Problem(0, cause, _("The formats are {formats}.", formats=", ".join(formats)))


def unlike_places(lines: Sequence[str], blocks: Sequence[Sequence[str]]) -> str | None:
    """Return why these lines are no list of places, if they have the structure of something else.

    `blocks` are the same lines, as blank ones divide them.
    """

    def some(count: int, share: float) -> bool:
        return count >= max(2, share * len(lines))

    numeric = sum(not any(map(str.isalpha, line)) and any(map(str.isdecimal, line)) for line in lines)
    keys = Counter(found[1].casefold() for line in lines if (found := _KEY.match(line)))
    wrapped = sum(
        len(line) > 45 and not line.endswith(_SENTENCE_END) and then[0].islower() for line, then in pairwise(lines)
    )
    signs = {
        _("lines of dashes or brackets"): some(sum(bool(_RULE.match(line)) for line in lines), 0.03),
        _("lines of bare numbers among its words"): some(numeric, 0.1) and numeric < len(lines),
        _("fields with names"): any(some(count, 0.03) and count < 0.7 * len(lines) for count in keys.values()),
        _("lines that are exits"): some(sum(bool(_EXIT.match(line)) for line in lines), 0.1),
        _("lines of code or settings"): some(
            sum(bool(_CODE.match(line) or _TECHNICAL.search(line)) for line in lines), 0.2
        ),
        _("rows of cells"): some(sum(len(_CELLS.findall(line)) > 1 for line in lines), 0.6),
        _("sentences that run on from line to line"): some(wrapped, 0.1) and any(it.endswith(".") for it in lines),
        _("paragraphs under headings"): len(blocks) > 2 and sum(map(_has_heading, blocks)) >= 0.8 * len(blocks),
    }
    return next((sign for sign, seen in signs.items() if seen), None)


def _has_heading(block: Sequence[str]) -> bool:
    first, *rest = block
    return len(first) < 30 and not first.endswith(_SENTENCE_END) and any(line.endswith(".") for line in rest)
