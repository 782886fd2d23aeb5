"""`setup`, `doctor`, metrics and logs, as an operator meets them."""

import json
import sqlite3
from configparser import ConfigParser
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import aiohttp
import pytest

from bot.ops.config import Settings, load_settings
from tests.support.loopback import TOKEN, free_port


async def test_setup_checks_the_token_and_writes_a_private_env_file(discord):
    env = discord.folder / ".env"
    env.write_text("DAILY_TIMEZONE=Europe/Paris\r\nDISCORD_TOKEN=old\r\n", encoding="utf-16")
    status, printed = await discord.run("setup", typed=f'wrong\n "Bot {TOKEN}" \n', DISCORD_TOKEN="")
    assert status == 0
    assert "refused" in printed
    assert "authorize?client_id=42" in printed
    assert TOKEN not in printed
    assert env.read_text() == f"DAILY_TIMEZONE=Europe/Paris\nDISCORD_TOKEN={TOKEN}\n"
    assert env.stat().st_mode & 0o777 == 0o600


async def test_setup_with_no_working_token_changes_nothing(discord):
    status, _ = await discord.run("setup", typed="wrong\n")
    assert status == 1
    assert not (discord.folder / ".env").exists()


async def test_the_version_is_printed(discord):
    assert await discord.run("--version") == (0, f"lamplighter {version('lamplighter')}\n")


async def test_doctor_gives_each_failure_its_fix_and_passes_a_running_bot(discord):
    status, printed = await discord.run("doctor", DISCORD_TOKEN="revoked", DAILY_TIMZONE="Asia/Tokyo")
    assert status == 1
    assert "DAILY_TIMZONE is no setting, and is ignored. Did you mean DAILY_TIMEZONE?" in printed
    assert "FAIL  Token: Discord refused" in printed
    assert "FAIL  Database: There is none" in printed
    assert not (discord.folder / "data").exists()

    await discord.serve()
    status, printed = await discord.run("doctor")
    assert status == 0, printed
    assert {"Token:", "Commands:", "Database:", "Migrations:", "Disk:", "Maps:"} <= set(printed.split())

    discord.commands = [each for each in discord.commands if each["name"] != "shoot"]
    status, printed = await discord.run("doctor")
    assert status == 1
    assert "out of date at Discord: shoot. Start the bot" in printed
    assert discord.registrations == 1


async def test_doctor_fails_and_names_a_broken_plugin(discord):
    await discord.serve()
    package = discord.folder / "hook" / "chess-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: chess\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[lamplighter.games]\nchess = no_such_module:Chess\n")
    status, printed = await discord.run("doctor")
    [failure] = [line for line in printed.splitlines() if line.startswith("FAIL")]
    assert status == 1
    assert failure.startswith("FAIL  Plug-in: chess (no_such_module:Chess) failed to load, with ModuleNotFoundError")


def test_the_systemd_unit_outlives_a_worker_that_the_kernel_kills():
    unit = ConfigParser()
    unit.read("deploy/lamplighter.service")
    assert unit["Service"]["OOMPolicy"] == "continue"


async def test_health_metrics_and_json_logs(discord):
    port = free_port()
    await discord.serve(METRICS_PORT=str(port), LOG_FORMAT="json")
    card = await discord.ask(discord.command(1, "play", game="explore"))
    await discord.ask(discord.button(1, card, "North"))
    error = await discord.ask(discord.command(1, "retired"))

    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as web:
        assert await (await web.get("/healthz")).json() == {"gateway": True, "database": True}
        with closing(sqlite3.connect(discord.folder / "data" / "lamplighter.db", isolation_level=None)) as other:
            other.execute("BEGIN EXCLUSIVE")
            assert (await web.get("/healthz")).status == 503
        metrics = dict(line.rsplit(" ", 1) for line in (await (await web.get("/metrics")).text()).splitlines())
    assert metrics["lamplighter_turns_total"] == metrics["lamplighter_errors_total"] == "1.0"
    assert metrics["lamplighter_answer_seconds_count"] == "3.0"
    assert float(metrics["lamplighter_event_loop_lag_seconds_count"]) > 0
    assert "lamplighter_late_answers_total" in metrics

    [logged] = [entry for entry in map(json.loads, discord.log.splitlines()) if entry["level"] == "ERROR"]
    assert logged["reference"] in error["embeds"][0]["description"]
    assert "CommandNotFound" in logged["traceback"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_env_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / ".env"
    path.write_text('DISCORD_TOKEN = "abc"\r\nMETRICS_PORT=\r\nexport FLOOD_RATE=2.5 \r\n', encoding=encoding)
    assert load_settings({"FLOOD_BURST": "9"}, path) == Settings(discord_token="abc", flood_rate=2.5, flood_burst=9)


def test_the_example_env_file_shows_every_setting_with_its_default(tmp_path):
    lines = [line.lstrip("#") for line in Path(".env.example").read_text().splitlines() if line[1:2].isupper()]
    (tmp_path / ".env").write_text("\n".join(lines))
    assert load_settings({}, tmp_path / ".env") == Settings()
    assert {line.partition("=")[0] for line in lines} == set(Settings.__struct_encode_fields__)
