"""Provides all that a game is written against. These names are public, from here or from their own modules."""

from bot.engine.action import MAX_LINE, TYPED, Action, Refused
from bot.engine.badge import Badge, Finish
from bot.engine.bidi import isolated
from bot.engine.chart import Chart, Grade, Leg, Mark, Sight
from bot.engine.content import BinaryFormat, BundledMap, Content, Credits, Reading, ReadOptions, TextFormat
from bot.engine.dice import Dice
from bot.engine.direction import CARDINALS, COMPASS, Direction
from bot.engine.game import (
    CLASSIC,
    About,
    Answer,
    AnyGame,
    Aside,
    Board,
    Debrief,
    Ending,
    Event,
    Game,
    Hint,
    NeedsFiles,
    Progress,
    Review,
    Scene,
    Setup,
    Step,
    StoredFiles,
    Turn,
)
from bot.engine.i18n import N_, _, ngettext, number, percent, pgettext, sentences
from bot.engine.problem import Findings, Problem
from bot.engine.screen import (
    MAX_ACTION,
    MAX_BUTTONS,
    MAX_OPTIONS,
    MAX_ROWS,
    Button,
    Field,
    Menu,
    Picture,
    Prompt,
    Row,
    Tone,
    button_rows,
    buttons_in,
    meter,
)
from bot.engine.styles import Style, styled, unstyled
from bot.engine.text import bar, counted, length, listed, paged, printable, shortened
from bot.engine.world import Grid, Room, RoomSet, World

__all__ = [
    "CARDINALS", "CLASSIC", "COMPASS", "MAX_ACTION", "MAX_BUTTONS", "MAX_LINE", "MAX_OPTIONS", "MAX_ROWS", "N_",
    "TYPED", "About", "Action", "Answer", "AnyGame", "Aside", "Badge", "BinaryFormat", "Board", "BundledMap", "Button",
    "Chart", "Content", "Credits", "Debrief", "Dice", "Direction", "Ending", "Event", "Field", "Findings", "Finish",
    "Game", "Grade", "Grid", "Hint", "Leg", "Mark", "Menu", "NeedsFiles", "Picture", "Problem", "Progress", "Prompt",
    "ReadOptions", "Reading", "Refused", "Review", "Room", "RoomSet", "Row", "Scene", "Setup", "Sight", "Step",
    "StoredFiles", "Style",
    "TextFormat", "Tone", "Turn", "World", "_", "bar", "button_rows", "buttons_in", "counted", "isolated", "length",
    "listed", "meter", "ngettext", "number", "paged", "percent", "pgettext", "printable", "sentences", "shortened",
    "styled", "unstyled",
]  # fmt: skip
