"""Opens, reads and writes streams (Glk §5). A call on an unknown stream does nothing.

`width` is the number of bytes that a character takes in the story's memory: 1, or 4 for the Unicode form of a call.
"""

from array import array
from collections.abc import Iterator

from bot.interpreters.glk import characters, filerefs
from bot.interpreters.glk.characters import Codes
from bot.interpreters.glk.library import Glk, rock_of, signed
from bot.interpreters.glk.objects import APPEND, READ, WRITE, Place, Stream

_END_OF_STREAM = -1
_NEWLINE = 10
_MAX_ECHOES = 8  # windows can be made to echo each other in a circle
_WRITE_COST, _CHARACTER_COST, _GRID_ROW_COST = 300, 20, 150  # in instructions


def open_memory(glk: Glk, at: int, length: int, mode: int, rock: int, *, width: int) -> int:
    capacity = width * length if at else 0
    stream = Stream(rock, Place.MEMORY, mode, at, width=width, capacity=capacity, end=capacity if mode & READ else 0)
    return glk.state.add(glk.state.streams, stream)


def open_file(glk: Glk, number: int, mode: int, rock: int, *, width: int) -> int:
    fileref = glk.state.filerefs.get(number)
    old = filerefs.contents(glk, fileref) if fileref else None
    if not fileref or (mode == READ and old is None):
        return 0
    if fileref.place != Place.NOWHERE and (mode == WRITE or old is None):
        glk.drafts[fileref.name] = bytearray()
    stream = _encoded(Stream(rock, fileref.place, mode, name=fileref.name), width, fileref.is_text)
    stream.position = len(old or b"") if mode == APPEND else 0
    return glk.state.add(glk.state.streams, stream)


def open_resource(glk: Glk, number: int, rock: int, *, width: int) -> int:
    if not (resource := glk.story.resources.get(number)):
        return 0
    stream = _encoded(Stream(rock, Place.RESOURCE, READ, number), width, resource.is_text)
    return glk.state.add(glk.state.streams, stream)


def close(glk: Glk, number: int, result_at: int) -> None:
    """Close a stream, unless it is a window's, which closes only with its window."""
    stream = glk.state.streams.get(number)
    if stream and stream.place != Place.WINDOW:
        discard(glk, number, result_at)
    else:
        glk.memory.put(result_at, 0, 0)


def discard(glk: Glk, number: int, result_at: int) -> None:
    stream = glk.state.streams.pop(number)
    filerefs.store(glk, stream)
    glk.memory.put(result_at, stream.read_count, stream.write_count)
    if glk.state.current == number:
        glk.state.current = 0


def iterate(glk: Glk, after: int, rock_at: int) -> int:
    return glk.next_object(glk.state.streams, after, rock_at)


def get_rock(glk: Glk, number: int) -> int:
    return rock_of(glk.state.streams, number)


def set_current(glk: Glk, number: int) -> None:
    glk.state.current = number if number in glk.state.streams else 0


def get_current(glk: Glk) -> int:
    return glk.state.current


def set_position(glk: Glk, number: int, offset: int, origin: int) -> None:
    if stream := glk.state.streams.get(number):
        end = stream.end if stream.place == Place.MEMORY else len(_contents(glk, stream))
        start = {1: stream.position, 2: end}.get(origin, 0)
        stream.position = max(0, min(start + signed(offset) * stream.width, end))


def get_position(glk: Glk, number: int) -> int:
    stream = glk.state.streams.get(number)
    return stream.position // stream.width if stream else 0


def put_char(glk: Glk, number: int, code: int, *, width: int) -> None:
    write(glk, number, array("I", [code & 0xFF if width == 1 else code]))


def put_string(glk: Glk, number: int, at: int, *, width: int) -> None:
    write(glk, number, characters.from_bytes(glk.memory.string(at, width), width))


def put_buffer(glk: Glk, number: int, at: int, length: int, *, width: int) -> None:
    glk.memory.spend(_CHARACTER_COST * length)  # even if the stream takes none of it
    write(glk, number, characters.from_bytes(glk.memory.read(at, width * length), width))


def put_buffer_to_current(glk: Glk, at: int, length: int, *, width: int) -> None:
    put_buffer(glk, glk.state.current, at, length, width=width)


def get_char(glk: Glk, number: int, *, width: int) -> int:
    codes = _read(glk, number, 1)
    return characters.narrowed(codes[0], width) if codes else _END_OF_STREAM


def get_buffer(glk: Glk, number: int, at: int, length: int, *, width: int) -> int:
    codes = _read(glk, number, length)
    glk.memory.write(at, characters.to_bytes(codes, width))
    return len(codes)


def get_line(glk: Glk, number: int, at: int, length: int, *, width: int) -> int:
    if length == 0:
        return 0
    codes = _read(glk, number, length - 1, one_line=True)
    glk.memory.write(at, characters.to_bytes(codes, width) + bytes(width))
    return len(codes)


def write_bytes(glk: Glk, number: int, data: bytes) -> bool:
    """Write bytes to a stream, and return whether there is such a stream to write to."""
    write(glk, number, characters.from_bytes(data, 1))
    return number in glk.state.streams and glk.state.streams[number].mode != READ


def read_bytes(glk: Glk, number: int, length: int) -> bytes:
    return characters.to_bytes(_read(glk, number, length), 1)


def with_echoes(glk: Glk, number: int) -> Iterator[Stream]:
    """Yield a stream, and then those that it echoes to (Glk §3.6)."""
    for _ in range(_MAX_ECHOES):
        if not (stream := glk.state.streams.get(number)):
            return
        yield stream
        number = glk.state.windows[stream.at].echo if stream.place == Place.WINDOW else 0


def write(glk: Glk, number: int, codes: Codes) -> None:
    for stream in with_echoes(glk, number):
        if stream.mode == READ:
            return
        glk.memory.spend(_WRITE_COST + _CHARACTER_COST * len(codes))
        stream.write_count += len(codes)
        if stream.place == Place.WINDOW:
            window = glk.state.windows[stream.at]
            if window.grid:
                glk.memory.spend(_GRID_ROW_COST * min(len(codes), window.height))
            glk.display.write(window, characters.to_text(codes))
        elif stream.place == Place.MEMORY:
            data = characters.to_bytes(codes, stream.width)[: stream.capacity - stream.position]
            glk.memory.write(stream.at + stream.position, data)
            stream.position += len(data)
            stream.end = max(stream.end, stream.position)
        elif stream.place != Place.NOWHERE:
            data = characters.to_text(codes).encode() if stream.is_utf8 else characters.to_bytes(codes, stream.width)
            filerefs.write(glk, stream, data)


def _read(glk: Glk, number: int, most: int, *, one_line: bool = False) -> Codes:
    stream = glk.state.streams.get(number)
    if not stream or not stream.mode & READ:
        return array("I")
    start, length = stream.position, most * (4 if stream.is_utf8 else stream.width)
    if stream.place == Place.MEMORY:
        data = glk.memory.read(stream.at + start, min(length, stream.capacity - start))
    else:
        data = bytes(_contents(glk, stream)[start : start + length])
    glk.memory.spend(_CHARACTER_COST * len(data))
    # A byte that is not UTF-8 is read as one character, a question mark.
    text = data.decode("utf-8", "surrogateescape")[:most] if stream.is_utf8 else ""
    codes = characters.from_text(text) if stream.is_utf8 else characters.from_bytes(data, stream.width)
    if one_line and _NEWLINE in codes:
        del codes[codes.index(_NEWLINE) + 1 :]
    used = len(text[: len(codes)].encode("utf-8", "surrogateescape")) if stream.is_utf8 else len(codes) * stream.width
    stream.position += used
    stream.read_count += len(codes)
    return codes


def _contents(glk: Glk, stream: Stream) -> bytes | bytearray:
    if stream.place == Place.RESOURCE:
        return glk.story.resources[stream.at].data
    return filerefs.contents(glk, stream) or b""


def _encoded(stream: Stream, width: int, is_text: bool) -> Stream:
    stream.is_utf8 = is_text and width == 4
    stream.width = 1 if is_text else width
    return stream
