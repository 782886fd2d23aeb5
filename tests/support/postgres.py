"""A database of this test process's own, on the server that TEST_POSTGRES_URL names."""

import asyncio
import os
import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

import asyncpg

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


def _run(url, sql):
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:  # which leaves the test's own loop current
        runner.run(execute(url, sql))
