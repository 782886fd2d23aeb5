"""A database of this test process's own, on the server that TEST_POSTGRES_URL names."""

import asyncio
import os
import secrets
import shutil
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from tempfile import NamedTemporaryFile
from urllib.parse import parse_qs, urlsplit

import asyncpg
import pytest

from tests.support.loopback import free_port

SERVER_URL = os.environ.get("TEST_POSTGRES_URL")
END_OTHER_SESSIONS = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'
"""


@contextmanager
def scratch_database():
    name = f"lamplighter_test_{secrets.token_hex(6)}"
    _run(SERVER_URL, f"CREATE DATABASE {name}")
    try:
        yield _Scratch(urlsplit(SERVER_URL)._replace(path=f"/{name}").geturl())
    finally:
        _run(SERVER_URL, f"DROP DATABASE {name} WITH (FORCE)")


class _Scratch:
    def __init__(self, url):
        self._url = url

    def emptied(self):
        _run(self._url, f"{END_OTHER_SESSIONS}; DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        return self._url


async def execute(url, sql):
    connection = await asyncpg.connect(url)
    try:
        await connection.execute(sql)
    finally:
        await connection.close()


@asynccontextmanager
async def pooler(url, mode):
    """The URL of a PgBouncer in front of the test server."""
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("PgBouncer is not installed")
    server, port = urlsplit(url), free_port()
    host = parse_qs(server.query).get("host", [server.hostname])[0]
    target = f"host={host} port={server.port or 5432} user={server.username} dbname={server.path[1:]}"
    with NamedTemporaryFile("w", dir="/tmp") as settings:
        settings.write(f"[databases]\ngames = {target} password={server.password}\n[pgbouncer]\nauth_type = any\n")
        settings.write(f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\npool_mode = {mode}\n")
        settings.flush()
        as_user = [] if os.geteuid() else ["--user", "nobody"]  # it refuses to run as root
        process = await asyncio.create_subprocess_exec(program, *as_user, settings.name, stderr=asyncio.subprocess.PIPE)
        try:
            await process.stderr.readuntil(b"process up")
            yield f"postgresql://{server.username}@127.0.0.1:{port}/games"
        finally:
            process.kill()
            await process.communicate()


class Relay:
    """Stands between the bot and the test server, as a network does, and fails as one can."""

    def __init__(self, url):
        self._server = urlsplit(url)
        self._lines, self._tasks = [], []
        self.down = self.silent = False
        self.cut_after = None  # bytes that still reach the server, whose answer is lost

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        port = self._listener.sockets[0].getsockname()[1]
        user = self._server.netloc.rpartition("@")[0]
        self.url = f"postgresql://{user}@127.0.0.1:{port}{self._server.path}?sslmode=disable"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()
        await asyncio.gather(*self._tasks)

    def cut(self):
        while self._lines:
            self._lines.pop().close()

    async def _accept(self, from_bot, to_bot):
        self._tasks.append(asyncio.current_task())
        if self.down:
            to_bot.close()
            return
        port = self._server.port or 5432
        if folder := parse_qs(self._server.query).get("host"):
            from_server, to_server = await asyncio.open_unix_connection(f"{folder[0]}/.s.PGSQL.{port}")
        else:
            from_server, to_server = await asyncio.open_connection(self._server.hostname, port)
        self._lines += [to_bot, to_server]
        await asyncio.gather(self._carry(from_bot, to_server, to_bot), self._carry(from_server, to_bot, to_server))

    async def _carry(self, source, sink, back):
        with suppress(OSError), closing(sink):
            while data := await source.read(65536):
                if not self.silent:
                    sink.write(data)
                if self.cut_after and self.cut_after in data:
                    self.cut_after = None
                    back.close()


def _run(url, sql):
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:  # which leaves the test's own loop current
        runner.run(execute(url, sql))
