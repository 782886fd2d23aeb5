"""Turns a PostgreSQL URL, as managed hosts give it, into the arguments that asyncpg takes."""

import ssl
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

DEFAULT_CONNECT_TIMEOUT = 5.0

# Options of libpq and of other drivers, which asyncpg would send on to the server as settings.
_FOR_OTHER_CLIENTS = {
    "channel_binding", "connect_timeout", "connection_limit", "fallback_application_name", "gssencmode", "keepalives",
    "keepalives_count", "keepalives_idle", "keepalives_interval", "pgbouncer", "pool_timeout", "schema", "ssl",
    "sslcompression", "sslsni", "supa", "tcp_user_timeout",
}  # fmt: skip


class Target(NamedTuple):
    arguments: dict[str, Any]  # for `asyncpg.connect`
    timeout: float
    wants_channel_binding: bool  # which asyncpg lacks
    schema: str | None  # as Prisma's URLs name it


def read_url(url: str) -> Target:
    """Return what is needed to connect to a URL. Raise `ValueError` for an option that is not valid."""
    base, _, query = url.partition("?")
    given = dict(parse_qsl(query))
    options = {name: value for name, value in given.items() if name not in _FOR_OTHER_CLIENTS}
    if given.get("ssl") in ("true", "require"):
        options.setdefault("sslmode", "require")
    arguments: dict[str, Any] = {}
    if options.get("sslrootcert") == "system":  # with which libpq, too, checks the server's name
        del options["sslrootcert"]
        arguments["ssl"] = context = ssl.create_default_context()
        if "sslcert" in options:
            context.load_cert_chain(options["sslcert"], options.get("sslkey"), options.get("sslpassword"))
    verified = "ssl" in arguments or options.get("sslmode") == "verify-full"
    timeout = max(0.0, float(given.get("connect_timeout", 0))) or DEFAULT_CONNECT_TIMEOUT
    arguments |= {"dsn": f"{base}?{urlencode(options)}", "timeout": timeout}
    return Target(arguments, timeout, given.get("channel_binding") == "require" and not verified, given.get("schema"))
