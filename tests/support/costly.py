"""Functions for a worker to run."""

from msgspec.structs import replace

from bot.engine import Refused


def spin():
    while True:
        pass


def use_memory(mib):
    return len(b"x" * (mib << 20))


def refuse():
    raise Refused("Not here.")


def same(value):
    return value


def copied(content):
    return replace(content)
