"""The saved games and other files that a story keeps."""

from random import Random

import pytest

from bot.interpreters.storage import MAX_BYTES, MAX_FILES, MAX_SAVES, Files, FilesNeeded
from bot.interpreters.wasm.subset import Fault


def save(files, data=b"state"):
    files.write(files.new_save(), data)


def test_files_that_were_not_given_are_asked_for():
    with pytest.raises(FilesNeeded):
        Files(None).read("data notes")


def test_changes_are_listed_and_what_was_given_is_left_alone():
    given = {"data old": b"1", "data kept": b"2"}
    files = Files(given)
    files.write("data new", b"3")
    files.delete("data old")
    files.delete("data absent")
    assert files.changes == {"data new": b"3", "data old": None}
    assert (files.read("data new"), files.read("data old"), files.used_saves) == (b"3", None, False)
    assert given == {"data old": b"1", "data kept": b"2"}


def test_a_save_past_the_limit_is_refused_and_none_is_dropped():
    files = Files({}, "In the shed")
    for _ in range(MAX_SAVES):
        save(files)
    assert (files.new_save(), files.refused_save) == (None, True)
    assert list(files.saves().items()) == [(number, "In the shed") for number in range(MAX_SAVES, 0, -1)]
    with pytest.raises(Fault, match="too much"):
        files.write("save 101 under a name that the story took earlier", b"state")


@pytest.mark.parametrize(("chosen", "name"), [(0, "save 10 Shed"), (9, "save 9 Hall"), (77, "save 10 Shed")])
def test_a_restore_takes_the_chosen_save_or_the_newest(chosen, name):
    assert Files({"save 9 Hall": b"", "save 10 Shed": b""}, chosen_save=chosen).save_to_restore() == name


def test_there_may_be_no_save_to_restore():
    assert Files({"data notes": b""}).save_to_restore() is None


def test_a_hundred_large_saves_fit_beside_all_the_data_files():
    files, large = Files({}), Random(1).randbytes(300_000)
    for _ in range(100):
        save(files, large)
    for number in range(MAX_FILES):
        files.write(f"data {number}", bytes(MAX_BYTES // MAX_FILES))
    assert len(files.saves()) == 100
    assert Files(files.changes, chosen_save=1).read("save 1 ") == large


@pytest.mark.parametrize(("others", "size"), [(MAX_FILES, 1), (0, MAX_BYTES + 1)])
def test_a_story_cannot_keep_too_much(others, size):
    with pytest.raises(Fault, match="too much"):
        Files({f"data {number}": b"" for number in range(others)}).write("data more", bytes(size))


def test_a_story_cannot_name_a_path_or_a_save():
    assert [Files.data_name(name) for name in ("../Top-Ten", "save 1 Shed")] == ["data top-ten", "data save1shed"]
