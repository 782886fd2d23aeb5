"""The operator's settings, read once from the environment and `.env`. `.env.example` explains each."""

import json
import os
from collections.abc import Mapping
from datetime import UTC, tzinfo
from io import StringIO
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from dotenv import dotenv_values
from msgspec import Meta, Struct

from bot.host.host import FLOOD_BURST, FLOOD_RATE

ENV_FILE = Path(".env")


class BadSetting(Exception):
    """The message names the setting, and says what it takes."""


class Settings(Struct, frozen=True, rename="upper"):
    discord_token: str = ""
    database_url: str = "sqlite:///data/lamplighter.db"
    daily_timezone: str = "UTC"
    flood_burst: Annotated[int, Meta(ge=1)] = FLOOD_BURST
    flood_rate: Annotated[float, Meta(ge=0)] = FLOOD_RATE
    backups_kept: Annotated[int, Meta(ge=0)] = 7
    metrics_port: Annotated[int, Meta(ge=0, le=65535)] = 0
    metrics_host: str = "127.0.0.1"
    log_format: Literal["text", "json"] = "text"

    def __repr__(self) -> str:
        return "Settings(…)"  # the token and the database's password stay out of any log

    @property
    def zone(self) -> tzinfo:
        if self.daily_timezone == "UTC":
            return UTC
        try:
            return ZoneInfo(self.daily_timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise BadSetting(
                f"DAILY_TIMEZONE is {self.daily_timezone!r}, which is no time zone. Use a name such as Europe/Paris."
            ) from None


def load_settings(environment: Mapping[str, str] = os.environ, env_file: Path = ENV_FILE) -> Settings:
    """The environment wins over the file. A setting left empty takes its default."""
    given = {
        name: value.strip()
        for source in (dotenv_values(stream=StringIO(read_env_file(env_file))), environment)
        for name, value in source.items()
        if value and value.strip()
    }
    try:
        return msgspec.convert(given, Settings, strict=False)
    except msgspec.ValidationError as error:
        problem, _, name = str(error).partition(" - at `$.")
        raise BadSetting(f"{name.rstrip('`')} is not right: {problem}. .env.example explains it.") from None


def read_env_file(path: Path) -> str:
    try:
        saved = path.read_bytes()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise BadSetting(f"{path} cannot be read: {error.strerror}. Let the bot's user read it.") from None
    return saved.decode(json.detect_encoding(saved), errors="replace")  # Notepad adds a BOM; PowerShell writes UTF-16
