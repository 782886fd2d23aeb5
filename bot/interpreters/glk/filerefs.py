"""Handles references to files, and their contents (Glk §6). Nothing prompts the player: `Files` chooses each save."""

from bot.interpreters.glk.library import Glk, rock_of
from bot.interpreters.glk.objects import READ, FileRef, Place, Stream
from bot.interpreters.storage import MAX_BYTES, MAX_FILES, TOO_MUCH_STORED, Files
from bot.interpreters.wasm.subset import Fault

_DATA, _SAVED_GAME, _TRANSCRIPT = range(3)
_TYPE_MASK, _TEXT_MODE = 0x0F, 0x100
_STORE_COST = 5000  # in instructions


def create_temp(glk: Glk, usage: int, rock: int) -> int:
    return _create(glk, usage, rock, Place.TEMPORARY, f"temporary {glk.state.new_id()}")


def create_by_name(glk: Glk, usage: int, name_at: int, rock: int) -> int:
    name = glk.memory.string(name_at, 1).decode("latin-1").partition(".")[0]
    return _create(glk, usage, rock, Place.FILE, Files.data_name(name))


def create_by_prompt(glk: Glk, usage: int, mode: int, rock: int) -> int:
    """Return a new reference, or 0 as if the player had cancelled when there is nothing to read or no room to save."""
    kind = usage & _TYPE_MASK
    if kind == _SAVED_GAME:
        glk.memory.spend(10 * _STORE_COST)
        name = glk.files.save_to_restore() if mode == READ else glk.files.new_save()
        return _create(glk, usage, rock, Place.FILE, name) if name else 0
    if kind != _DATA:
        return 0 if mode == READ else _create(glk, usage, rock, Place.NOWHERE, "")
    name = Files.data_name("prompted")
    return 0 if mode == READ and glk.files.read(name) is None else _create(glk, usage, rock, Place.FILE, name)


def create_from_fileref(glk: Glk, usage: int, number: int, rock: int) -> int:
    old = glk.state.filerefs.get(number)
    return _create(glk, usage, rock, old.place, old.name) if old else 0


def destroy(glk: Glk, number: int) -> None:
    glk.state.filerefs.pop(number, None)


def iterate(glk: Glk, after: int, rock_at: int) -> int:
    return glk.next_object(glk.state.filerefs, after, rock_at)


def get_rock(glk: Glk, number: int) -> int:
    return rock_of(glk.state.filerefs, number)


def delete_file(glk: Glk, number: int) -> None:
    if fileref := glk.state.filerefs.get(number):
        glk.drafts.pop(fileref.name, None)
        glk.state.temporary_files.pop(fileref.name, None)
        if fileref.place == Place.FILE:
            glk.files.delete(fileref.name)


def does_file_exist(glk: Glk, number: int) -> bool:
    return number in glk.state.filerefs and contents(glk, glk.state.filerefs[number]) is not None


def contents(glk: Glk, file: FileRef | Stream) -> bytes | bytearray | None:
    if file.name in glk.drafts:
        return glk.drafts[file.name]
    return glk.files.read(file.name) if file.place == Place.FILE else glk.state.temporary_files.get(file.name)


def write(glk: Glk, stream: Stream, data: bytes) -> None:
    """Write at a stream's position. The file is stored when a stream on it closes, or the turn ends."""
    if stream.name not in glk.drafts:
        glk.drafts[stream.name] = bytearray(contents(glk, stream) or b"")
    draft = glk.drafts[stream.name]
    glk.memory.spend(20 * len(glk.drafts))
    stream.position = min(stream.position, len(draft))
    draft[stream.position : stream.position + len(data)] = data
    stream.position += len(data)
    if sum(map(len, glk.drafts.values())) > MAX_BYTES:
        raise Fault(TOO_MUCH_STORED)


def store(glk: Glk, stream: Stream) -> None:
    if (draft := glk.drafts.pop(stream.name, None)) is None:
        return
    glk.memory.spend(_STORE_COST + len(draft) // 4)
    if stream.place == Place.FILE:
        glk.files.write(stream.name, bytes(draft))
    else:
        files = glk.state.temporary_files
        files[stream.name] = bytes(draft)
        if len(files) > MAX_FILES or sum(map(len, files.values())) > MAX_BYTES:
            raise Fault(TOO_MUCH_STORED)


def store_all(glk: Glk) -> None:
    """Store every open file at the end of a turn, and delete the temporary files that nothing refers to."""
    state = glk.state
    for stream in state.streams.values():
        store(glk, stream)
    if state.temporary_files:
        used = {each.name for each in state.filerefs.values()} | {each.name for each in state.streams.values()}
        state.temporary_files = {name: data for name, data in state.temporary_files.items() if name in used}


def _create(glk: Glk, usage: int, rock: int, place: Place, name: str) -> int:
    if usage & _TYPE_MASK == _TRANSCRIPT and place == Place.FILE:  # the host keeps one of every game
        place, name = Place.NOWHERE, ""
    return glk.state.add(glk.state.filerefs, FileRef(rock, place, name, bool(usage & _TEXT_MODE)))
