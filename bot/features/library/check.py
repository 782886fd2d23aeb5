"""Checks a file for `/loadmap` and `lamplighter check`: how it reads, and which games can play it."""

from msgspec import Struct

from bot.content.catalog import Catalog, why_unsuited
from bot.engine import AnyGame, Content, Credits, Problem, ReadOptions, World, _, listed, ngettext, printable, shortened
from bot.engine.i18n import labelled
from bot.formats.errors import UNKNOWN
from bot.pictures import names_with_no_font
from bot.storage.tables import worlds

MAX_CREDIT = 80  # characters of a title or an author, in a list of maps
MAX_BLURB = 1000


class Report(Struct, frozen=True):
    """Holds all that was found in a file. One that can be read but fails its proof has both `content` and `errors`."""

    format: str
    content: Content | None = None
    errors: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()
    suits: tuple[str, ...] = ()  # the names of the games that can play it
    unsuited: dict[str, str] = {}  # why not, by a label such as `wumpus` or `pvz (siege)`
    choices: tuple[str, ...] = ()  # as in `Reading`

    @property
    def playable(self) -> bool:
        return self.content is not None and not self.errors and bool(self.suits)


class Verdict(Struct, frozen=True, kw_only=True):
    """Holds a report as a worker returns it, ready to show and to store."""

    text: str
    packed: worlds.StoredContent | None
    format: str
    rooms: int
    title: str
    author: str
    blurb: str
    source: str = ""  # where in a catalogue the file was found
    choices: tuple[str, ...]
    quota_bytes: int
    suits: tuple[str, ...]
    playable: bool
    clean: bool


def check_file(catalog: Catalog, data: bytes, filename: str, options: ReadOptions) -> Report:
    """Read a file and try it against every game."""
    reading = catalog.read(data, filename, options)
    content = reading.content
    if content is None:
        return Report(reading.format, None, reading.errors, reading.warnings, choices=reading.choices)
    reasons = {game: why_unsuited(game, content) for game in catalog.games if _is_related(game, content)}
    suited = [game for game, reason in reasons.items() if reason is None]
    proofs = [] if reading.errors else [game.prove(content) for game in suited]
    unsuited = {}
    for game, reason in reasons.items():
        usual = catalog.find(game.about.name)
        if reason and (game is usual or reason != reasons.get(usual)):
            unsuited[_(game.about.name) if game is usual else f"{_(game.about.name)} ({_(game.about.mode)})"] = reason
    return Report(
        reading.format,
        content,
        errors=reading.errors + tuple(dict.fromkeys(error for proof in proofs for error in proof.errors)),
        warnings=(
            *reading.warnings,
            *dict.fromkeys(warning for proof in proofs for warning in proof.warnings),
            *_font_warnings(content),
        ),
        notes=tuple(dict.fromkeys(note for proof in proofs for note in proof.notes)),
        suits=tuple(dict.fromkeys(game.about.name for game in suited)),
        unsuited=unsuited,
    )


def _font_warnings(content: Content) -> list[Problem]:
    names = names_with_no_font(content) if isinstance(content, World) else []
    if not names:
        return []
    cause = _(
        "No font here can write {names}, such as “{example}”.",
        names=ngettext("{count} name", "{count} names", len(names)),
        example=shortened(names[0]),
    )
    fix = _("Pictures number those rooms, and the card has the key. Whoever runs the bot can set PICTURE_FONT.")
    return [Problem(0, cause, fix)]


def _is_related(game: AnyGame, content: Content) -> bool:
    """Return whether anyone might expect the game to play this kind of content."""
    if content.is_for_one_game:
        return type(content) is game.content_type
    related = isinstance(content, game.content_type) or issubclass(game.content_type, type(content))
    return related and bool(game.about.default_map)


def check_upload(catalog: Catalog, data: bytes, filename: str, options: ReadOptions) -> Verdict:
    report = check_file(catalog, data, filename, options)
    credits = report.content.credits() if report.content else Credits()
    return Verdict(
        text="\n".join(report_lines(report)),
        packed=worlds.pack(report.content, data) if report.content else None,
        format=report.format,
        rooms=room_count(report.content),
        title=printable(shortened(credits.title, MAX_CREDIT)),
        author=printable(shortened(credits.author, MAX_CREDIT)),
        blurb=printable(shortened(credits.blurb, MAX_BLURB)),
        choices=report.choices,
        quota_bytes=len(data) if catalog.binary_format(report.format) else 0,
        suits=report.suits,
        playable=report.playable,
        clean=not (report.errors or report.warnings),
    )


def room_count(content: Content | None) -> int:
    return len(content.rooms) if isinstance(content, World) else 0


def summary_lines(report: Report) -> list[str]:
    """Return lines that say what was read and which games it suits. They quote the map, so escape them."""
    if report.content is None:
        errors = ngettext("{count} error", "{count} errors", len(report.errors))
        opening = (
            _("Not read as any format")
            if report.format == UNKNOWN
            else _("Read as the {format} format", format=report.format)
        )
        return [_("{sentence}.", sentence=labelled(opening, errors))]
    suits = [] if report.errors else [_("Suits {items}.", items=listed(map(_, report.suits)) or _("no game"))]
    unsuited = [_("Not for {label}: {reason}", label=label, reason=reason) for label, reason in report.unsuited.items()]
    return [*report.content.summary(), *suits, *unsuited, *report.notes]


def report_lines(report: Report) -> list[str]:
    """Return the whole report as lines: the summary, and then every error and warning."""
    lines = summary_lines(report)
    errors = ngettext("{count} error", "{count} errors", len(report.errors))
    warnings = ngettext("{count} warning", "{count} warnings", len(report.warnings))
    for heading, problems in ((errors, report.errors), (warnings, report.warnings)):
        if problems:
            lines += ["", f"{heading}:", *map(str, problems)]
    return lines
