"""Reads the web addresses of IFDB and the IF Archive. No address is ever fetched as it was given."""

import re
from urllib.parse import parse_qs, quote, unquote, urlsplit

from msgspec import Struct

MAX_ADDRESS = 400  # characters
IFDB, IF_ARCHIVE = "https://ifdb.org", "https://ifarchive.org"

_IFDB_HOSTS = ("ifdb.org", "www.ifdb.org", "ifdb.tads.org", "www.ifdb.tads.org")
_ARCHIVE_HOSTS = ("ifarchive.org", "www.ifarchive.org", "mirror.ifarchive.org", "ukrestrict.ifarchive.org")
_IDS = {"id": re.compile(r"[0-9A-Za-z]{1,32}"), "ifid": re.compile(r"[0-9A-Za-z][0-9A-Za-z_.-]{0,62}")}
# A part of a path must not be `..`, nor hold anything that a server decodes again.
_SAFE_PART = re.compile(r"(?!\.+$)[^\x00-\x1f\x7f\\%?#]+")


class Source(Struct, frozen=True):
    """Says where a story is listed or kept: by its `id` or `ifid` at IFDB, or by its `path` in the IF Archive."""

    kind: str
    key: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.key}"

    @classmethod
    def parse(cls, text: str) -> "Source | None":
        """Return the source that `str` wrote as this text, or None if it is not a safe one."""
        kind, _colon, key = text.partition(":")
        if kind == "path":
            return cls(kind, key) if all(map(_SAFE_PART.fullmatch, key.split("/"))) else None
        return cls(kind, key) if kind in _IDS and _IDS[kind].fullmatch(key) else None

    @property
    def url(self) -> str:
        """Return the address to show to a person."""
        if self.kind == "path":
            return f"{IF_ARCHIVE}/if-archive/{quote(self.key)}"
        return f"{IFDB}/viewgame?{self.kind}={self.key}"


def is_address(text: str) -> bool:
    """Return whether text is meant as a web address, of any site."""
    return bool(re.match(r"\s*<?(?:https?://|(?:\w+\.)?(?:ifdb|ifarchive)\.org/)", text, re.IGNORECASE))


def source_at(address: str) -> Source | None:
    """Return the story that an address at one of the two sites names, or None for any other address."""
    address = address.strip().strip("<>")  # as Discord's users write a link that should have no preview
    try:
        parts = urlsplit(address if "://" in address else f"https://{address}")
    except ValueError:
        return None
    if len(address) > MAX_ADDRESS or parts.scheme not in ("http", "https"):
        return None
    if parts.netloc.lower() in _ARCHIVE_HOSTS and parts.path.startswith("/if-archive/"):
        return Source.parse("path:" + unquote(parts.path.removeprefix("/if-archive/")))
    if parts.netloc.lower() in _IFDB_HOSTS and parts.path == "/viewgame":
        query = parse_qs(parts.query)
        return next((Source.parse(f"{kind}:{query[kind][0]}") for kind in _IDS if kind in query), None)
    return None
