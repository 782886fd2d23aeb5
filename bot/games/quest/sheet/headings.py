"""Finds a sheet's header row, and what each column holds. It knows the templates of the common quiz sites."""

import re
from collections.abc import Sequence

from msgspec import Struct

from bot.engine.typed import loose
from bot.games.quest.sheet.cells import SheetRow

MAX_ROWS_ABOVE = 15  # the header
_ANSWER = "answers?|antwort|respuesta|reponse|resposta|ответ|答え|解答"
_NUMBERED = r" ?(?:\d+|\b[a-j])"
# What a column holds, by the whole of its heading. The first that matches counts.
_HEADINGS = {
    "question": "questions?(?: text)?|q|prompt|term|front|word|frage|pregunta|pergunta|вопрос|問題|質問",
    "answer": f"{_ANSWER}|(?:correct|right)(?: (?:answers?|options?|choice))?(?: (?:number|no|letter))?|answer key|key|"
    "solution|definition|back|meaning|translation|losung|richtige antwort|respuesta correcta|bonne reponse|"
    "resposta (?:correta|certa)|правильныи ответ|правильный ответ|正解",
    "wrong": "(?:wrong|incorrect|distractor|falsch|incorrecta|faux|errada|неверно|誤答)s?"
    f"(?: (?:answers?|choices?|options?))?(?:{_NUMBERED})?",
    "option": f"(?:{_ANSWER}|option|choice|opcion|opcao|вариант|選択肢){_NUMBERED}|[a-j]",
    "options": "options|choices",
    "kind": "(?:question )?type",
    "points": "points?|marks?|score|punkte|puntos|pontos|баллы|配点",
    "room": "room|round|section|raum|sala|salle|комната|部屋",
    "tries": "tries|attempts|versuche|intentos|essais|tentativas|попытки",
    "nudge": "nudge|hint|clue|tipp|hinweis|pista|indice|dica|подсказка|ヒント",
    "picture": "(?:picture|image|photo)(?: (?:link|url|file))?|bild|imagen|imagem|картинка|画像",
    "alt": "alt(?: text)?|(?:picture|image) description",
    "explanation": "(?:answer )?explanation|feedback|erklarung|explicacion|explication|explicacao|пояснение|解説",
    "unused": r"(?:question )?(?:#|no|number|id)|time(?: limit)?(?: in seconds)?|",
}
_REMARK = re.compile(r"\(s\)|\s*[(\n].*|\s+[-–]\s.*|[:.?*]+$", re.DOTALL)  # as in “Question - max 120 characters”
_BY_NUMBER = re.compile(r"\(s\)|#|number|letter", re.IGNORECASE)


class Layout(Struct, frozen=True):
    """Says which columns hold what, and where the questions begin."""

    columns: dict[str, list[int]]
    first: int = 0  # an index into the rows
    unknown: tuple[str, ...] = ()  # the headings that were not understood
    answers_by_number: bool = False  # the heading says that an answer is the number of a choice
    decimal_comma: bool = False  # it is a CSV file with semicolons, as in countries where 1,5 is one and a half

    def cells(self, row: SheetRow, kind: str) -> list[str]:
        return [row.cells[at] if at < len(row.cells) else "" for at in self.columns.get(kind, ())]

    def cell(self, row: SheetRow, kind: str) -> str:
        return next(filter(None, self.cells(row, kind)), "")


def find_header(rows: Sequence[SheetRow]) -> Layout | None:
    """Return the layout that a header near the top gives, if it names a question and some kind of answer."""
    for index, row in enumerate(rows[: MAX_ROWS_ABOVE + 1]):
        columns: dict[str, list[int]] = {}
        for at, heading in enumerate(row.cells):
            columns.setdefault(_kind_of(heading), []).append(at)
        if "answer" not in columns and [row.cells[at].casefold() for at in columns.get("option", ())] == ["a"]:
            columns["answer"] = columns.pop("option")  # as in Q and A
        if "question" in columns and {"answer", "option"} & columns.keys():
            by_number = any(_BY_NUMBER.search(row.cells[at]) for at in columns.get("answer", ())) or "kind" in columns
            return Layout(columns, index + 1, tuple(row.cells[at] for at in columns.get("", ())), by_number)
    return None


def as_flash_cards(rows: Sequence[SheetRow], must_ask: bool) -> Layout | None:
    """Return the layout of a sheet with no header, if its rows are a question and an answer each.

    With `must_ask`, most questions must end in a question mark, since a list of places can have commas too.
    """
    filled = [[at for at, cell in enumerate(row.cells) if cell] for row in rows]
    is_setting = [row.cells[0].casefold().startswith("one attempt") for row in rows]
    first = next((index for index, it in enumerate(filled) if len(it) > 1 and not is_setting[index]), len(rows))
    pairs = [
        [row.cells[at] for at in columns]
        for row, columns in zip(rows[first:], filled[first:], strict=True)
        if len(columns) == 2
    ]
    asked = [pair for pair in pairs if pair[0].endswith(("?", "？")) or (not must_ask and _is_card(*pair))]
    if first > 1 + any(is_setting) or 3 * len(asked) < 2 * (len(rows) - first) or not asked:
        return None
    question, answer = next(at for at in filled[first:] if len(at) == 2)
    return Layout({"question": [question], "answer": [answer], "extra": list(range(answer + 1, answer + 10))}, first)


def _is_card(front: str, back: str) -> bool:
    """Return whether two cells may be a flash card, and not a room's number beside its name or its neighbour."""
    is_sum = re.fullmatch(r"\d+ ?[+×*÷/] ?\d+[ =]*|\d+ - \d+[ =]*", front)
    may_be_room_number = len(front) < 3  # a longer number, such as a year, may be a question
    return bool(is_sum) or any(map(str.isalpha, front if may_be_room_number else front + back))


def _kind_of(heading: str) -> str:
    words = _REMARK.sub("", heading[:200]).casefold().replace("_", " ")
    words = re.sub(r"^(correct|question)(?=answer|text|type)", r"\1 ", words)
    spellings = words, loose(words)
    return next((kind for kind, it in _HEADINGS.items() if any(re.fullmatch(it, each) for each in spellings)), "")
