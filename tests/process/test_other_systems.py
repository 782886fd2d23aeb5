"""What differs on Windows and macOS, tested with mocks of those systems."""

import asyncio
import signal
import sqlite3
import ssl
import subprocess
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import aiohttp
import pytest

from bot.cli import main, setup
from bot.storage.backends.snapshots import sqlite_uri

NO_SIGNAL_HANDLERS = """
import asyncio
asyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler
"""
USER = "S-1-5-21-1-2-3-1001"


async def test_ctrl_c_stops_cleanly_where_the_event_loop_takes_no_signals(discord):
    hook = discord.folder / "hook" / "sitecustomize.py"
    hook.write_text(hook.read_text() + NO_SIGNAL_HANDLERS)
    bot = await discord.serve()
    bot.send_signal(signal.SIGINT)
    assert await bot.wait() == 0
    assert "Stopping" in discord.log


@pytest.fixture
def run_setup(tmp_path, monkeypatch, capsys):
    """Run `lamplighter setup` with a token that Discord accepts, and return all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(setup, "_ask", lambda prompt: "new.token")
    monkeypatch.setattr(setup, "_application_of", lambda token: asyncio.sleep(0, SimpleNamespace(name="Bot", id=42)))

    async def run():
        await asyncio.to_thread(main, ["setup"])
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("icacls_works", [True, False])
async def test_on_windows_the_env_file_is_private_before_it_holds_the_token(
    run_setup, monkeypatch, tmp_path, icacls_works
):
    env, changes = tmp_path / ".env", []

    def windows(command, **options):
        if Path(command[0]).name == "whoami.exe":
            return SimpleNamespace(stdout=f'"User Name","SID"\r\n"pc\\zoë","{USER}"\r\n'.encode("cp850"))
        if not icacls_works:
            raise subprocess.CalledProcessError(5, command)
        changes.append((command[2:], env.read_text(), env.stat().st_ino))
        return None

    monkeypatch.setattr(setup, "ON_WINDOWS", True)
    monkeypatch.setattr(subprocess, "run", windows)
    assert ("only you can read" if icacls_works else "could not be made private") in await run_setup()
    assert env.read_text() == "DISCORD_TOKEN=new.token\n"
    expected = [["/reset"], ["/inheritance:r", "/grant:r", f"*{USER}:F"]] if icacls_works else []
    assert changes == [(change, "", env.stat().st_ino) for change in expected]


@pytest.mark.parametrize("path", [r"\\nas\backups\monday #1.db", r"C:\Users\Zoë\100%.db"])
def test_sqlite_is_given_a_windows_path_unchanged(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where, on this system, the whole path is one file's name
    with closing(sqlite3.connect(sqlite_uri(PureWindowsPath(path), "rwc"), uri=True)):
        assert [file.name for file in tmp_path.iterdir()] == [path]


@pytest.mark.parametrize(
    ("system", "advice"), [("darwin", "Install Certificates.command"), ("linux", "ca-certificates")]
)
async def test_missing_certificates_are_not_blamed_on_the_network(run_setup, monkeypatch, system, advice):
    async def refuse(token):
        raise aiohttp.ClientConnectorCertificateError(None, ssl.SSLCertVerificationError("no local issuer"))

    monkeypatch.setattr(setup, "_application_of", refuse)
    monkeypatch.setattr("bot.discord_ui.login.sys", SimpleNamespace(platform=system))
    printed = await run_setup()
    assert advice in printed
    assert "Check the network" not in printed
