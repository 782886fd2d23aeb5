"""Says where a `DATABASE_URL` points. Either kind of location can be printed, and shows no password."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from bot.storage.database import CannotOpen

SERVER_BACKUPS = Path("data/backups")
WRITE_LOCK = ".write-lock"  # the ending of a file beside a SQLite database
_FORMS = "Write it as sqlite:///data/lamplighter.db or postgresql://user:password@host/database."


@dataclass(frozen=True)
class Server:
    """Identifies a PostgreSQL database."""

    url: str = field(repr=False)
    host: str
    database: str

    def __str__(self) -> str:
        return f"postgresql://{self.host}/{self.database}"


Location = Path | Server


def locate(url: str) -> Location:
    """Return the file or the server that a URL names. No refusal quotes the URL, since a password could be anywhere."""
    scheme, _, rest = url.partition("://")
    match scheme.lower().partition("+")[0]:  # SQLAlchemy's URLs name a driver too
        case "sqlite":
            return _file(rest)
        case "postgresql" | "postgres":
            return _server(rest)
    raise CannotOpen(f"The database's URL is of no kind that Lamplighter knows. {_FORMS}")


def backup_path(location: Location, label: str) -> Path:
    """Return the path of a backup that the bot makes by itself."""
    if isinstance(location, Server):
        return SERVER_BACKUPS / f"postgresql-{re.sub(r'[^A-Za-z0-9_]', '_', location.database)}-{label}.db"
    return location.parent / "backups" / f"{location.stem}-{label}.db"


def with_ending(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def _file(rest: str) -> Path:
    if not rest.startswith("/") or rest in ("/", "/:memory:") or "?" in rest:
        raise CannotOpen(
            "A SQLite URL is three slashes and a file, with no options: sqlite:///data/lamplighter.db, "
            "or sqlite:////var/lib/lamplighter.db for a path from the root."
        )
    try:
        return Path(rest[1:]).expanduser().resolve()  # through any symlink, so that one file has one lock
    except (OSError, RuntimeError, ValueError) as error:
        raise CannotOpen(f"The database's path cannot be followed: {error}.") from None


def _server(rest: str) -> Server:
    url = f"postgresql://{rest}"
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = None
    if parts and url.count("@") == parts.netloc.count("@") <= 1:
        hosts = parts.netloc.rpartition("@")[2]
        if all(re.fullmatch(r"(\[.*\]|[^:]*)(:\d{1,5})?", host) for host in hosts.split(",")):
            return Server(url, hosts, parts.path.removeprefix("/"))
    raise CannotOpen(
        f"The PostgreSQL URL cannot be read. {_FORMS} In a password, write @ as %40, / as %2F, ? as %3F and # as %23."
    )
