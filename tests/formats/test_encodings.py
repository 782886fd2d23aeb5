"""A file's text is read as it was written, in each encoding that is accepted."""

import json
from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest

from bot.cli import main
from tests.formats.reading_helpers import read

MAP = "0|Stall|{}|-1|-1|-1|-1|\n"
QUEST = (
    'title = "Fair"\nstart = "a"\n[rooms.a]\ntext = "{}"\nexits.n = "b"\n[rooms.b]\ntext = "."\n[goal]\nreach = "b"\n'
)
# Latin, Greek and Cyrillic, currency signs, kana, Chinese, Korean and emoji.
LETTERS = [
    (0xC0, 0x17F),
    (0x391, 0x44F),
    (0x20A0, 0x20BF),
    (0x3041, 0x30FF),
    (0x4E00, 0x9FFF),
    (0xAC00, 0xD7A3),
    (0x1F600, 0x1F64F),
]


def zipped(data):
    with ZipFile(buffer := BytesIO(), "w") as archive:
        archive.writestr("quest.toml", data)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["Pies cost €5.", "A café’s sign — “½ price”."])
@pytest.mark.parametrize(("name", "form"), [("map.txt", MAP), ("quest.toml", QUEST), ("quest.zip", QUEST)])
def test_check_shows_the_text_as_it_was_written(name, form, text, encoding, tmp_path, capsys):
    data = form.format(text).encode(encoding)
    (tmp_path / name).write_bytes(zipped(data) if name.endswith(".zip") else data)
    assert main(["check", str(tmp_path / name), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rooms"][0]["text"] == text


def test_valid_utf_8_is_always_read_as_utf_8():
    chance = Random(8)
    plain = ["mud", "the old gate", "\x1b[1m", "\x07", "+ADw-", "Ã©", "<meta charset=cp1252>"]
    for _ in range(500):
        words = chance.choices(plain, k=chance.choice([1, 3, 40]))
        for _ in range(chance.randrange(3)):
            span = chance.choice(LETTERS)
            words.append("".join(chr(chance.randint(*span)) for _ in range(chance.randint(1, 4))))
        chance.shuffle(words)
        text = " ".join(words)
        assert read(MAP.format(text)).content.rooms[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_be_at_the_end_of_a_long_file(encoding):
    data = (f"# {'padding ' * 100}\n" * 400 + MAP.format("A café.")).encode(encoding)
    assert read(data).content.rooms[0].text == "A café."
