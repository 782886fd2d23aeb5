"""A quest with its pictures, in zips as people make them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from PIL import Image

from bot.engine import archive, images
from tests.games.quest.quest_helpers import GAME, Player, load, toml

QUEST = toml(
    {
        "title": "T",
        "start": "a",
        "rooms": {"a": {"picture": {"file": "img/Café.png", "alt": "A café"}}},
        "items": {"map": {"in": "a", "picture": {"file": "map.png", "alt": "A map"}}},
    }
)


def picture(size=(4, 4), format="PNG", **options):
    Image.new("RGB", size).save(saved := BytesIO(), format, **options)
    return saved.getvalue()


def zipped(files):
    with ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as opened:
        for name, data in files.items():
            opened.writestr(name, data)
    return saved.getvalue()


def read(data):
    format = GAME.binary_formats[0]
    assert format.recognises(data, "quest.zip")
    return format.read(data, "quest.zip")


def with_map(data):
    return read(zipped({"q.toml": QUEST, "img/Café.png": picture(), "map.png": data}))


@pytest.mark.parametrize(
    ("quest", "others"),
    [
        ("q.toml", ["img/Café.png", "map.png"]),
        ("My Quest/q.toml", ["My Quest/", "My Quest/img/Café.png", "My Quest/map.png", "My Quest/Thumbs.db"]),
        ("Q/q.toml", ["Q/img/Cafe\u0301.png", "Q/map.png", "__MACOSX/Q/._q.toml", "Q/.DS_Store"]),
        ("Q\\q.toml.txt", ["Q\\img\\Café.png", "Q\\map.png"]),
        ("Q.TOML", ["CAFÉ.PNG", "Pictures/Map.PNG"]),
    ],
)
def test_the_pictures_are_found(quest, others):
    reading = read(zipped({quest: QUEST.encode("utf-8-sig"), **dict.fromkeys(others, picture())}))
    assert (reading.errors, reading.warnings) == ((), ())
    player = Player(reading.content)
    assert [it.alt_text for it in player.scene.pictures] == ["A café"]
    player.type("examine map")
    assert [it.alt_text for it in player.scene.pictures] == ["A map"]


def test_without_its_pictures_a_quest_shows_their_words():
    assert Player(load(QUEST)).fields["Picture"] == "A café"
    (warning,) = read(zipped({"q.toml": QUEST, "img/Café.png": picture(), "map.jpg": picture()})).warnings
    assert warning.fix == "Did you mean “map.jpg”?"


def test_a_photograph_is_scaled_down_and_loses_its_notes():
    notes = Image.Exif()
    notes[0x0112], notes[0x013B] = 6, "A Teacher"  # turned on its side, and who took it
    stored = with_map(picture((2000, 1000), "JPEG", exif=notes)).content.quest.images["map.png"]
    assert Image.open(BytesIO(stored.data)).size == (800, 1600)
    assert b"A Teacher" not in stored.data


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.png": picture()}, "pictures, but no quest"),
        ({"a.toml": QUEST, "b.toml": QUEST}, "more than one quest"),
        ({"q.toml": QUEST, "map.png": b"<svg/>"}, "“map.png” is damaged, or is no PNG"),
        ({"q.toml": QUEST, "map.png": picture((64, 64))[:50]}, "“map.png” is damaged"),
        ({"q.toml": QUEST, "map.png": picture((101, 100))}, "megapixels"),
        ({"q.toml": QUEST, "big": bytes(1 << 20)}, "Unpacked, the zip is larger"),
        ({"q.toml": QUEST, **{str(number): "" for number in range(1000)}}, "1,001 entries"),
    ],
)
def test_a_faulty_zip_is_explained(monkeypatch, files, cause):
    monkeypatch.setattr(archive, "MAX_UNPACKED", 1 << 20)
    monkeypatch.setattr(images, "MAX_PIXELS", 10_000)
    assert cause in read(zipped(files)).errors[0].cause


def test_a_zip_that_was_cut_short_is_explained():
    assert "only part of it" in read(zipped({"q.toml": QUEST})[:-30]).errors[0].cause
