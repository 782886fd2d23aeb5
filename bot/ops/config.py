"""Reads the operator's settings, once, from the environment and `.env`. `.env.example` explains each."""

import json
import os
from collections.abc import Mapping
from datetime import tzinfo
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from dotenv import dotenv_values
from msgspec import Meta, Struct

from bot.features.stories.addresses import IF_ARCHIVE, IFDB
from bot.host.host import FLOOD_BURST, FLOOD_RATE
from bot.timing.zones import find_zone
from bot.workers.pool import WORKERS

ENV_FILE = Path(".env")
_OFF_IF_EMPTY = ("IFDB_URL", "IF_ARCHIVE_URL")
_Site = Annotated[str, Meta(pattern=r"^(https?://[^\s/?#]+[^\s?#]*)?$")]


class BadSetting(Exception):
    """Signals that a setting has a wrong value. Its message names the setting, and says what it takes."""


class Settings(Struct, frozen=True, rename="upper"):
    discord_token: str = ""
    database_url: str = "sqlite:///data/lamplighter.db"
    daily_timezone: str = "UTC"
    flood_burst: Annotated[int, Meta(ge=1)] = FLOOD_BURST
    flood_rate: Annotated[float, Meta(ge=0)] = FLOOD_RATE
    workers: Annotated[int, Meta(ge=1, le=64)] = WORKERS
    backups_kept: Annotated[int, Meta(ge=0)] = 7
    metrics_port: Annotated[int, Meta(ge=0, le=65535)] = 0
    metrics_host: str = "127.0.0.1"
    picture_font: str = ""  # `export_picture_font` passes it on
    log_format: Literal["text", "json"] = "text"
    ifdb_url: _Site = IFDB
    if_archive_url: _Site = IF_ARCHIVE

    def __repr__(self) -> str:
        return "Settings(…)"  # the token and the database's password stay out of any log

    @property
    def zone(self) -> tzinfo:
        if zone := find_zone(self.daily_timezone):
            return zone
        raise BadSetting(
            f"DAILY_TIMEZONE is {self.daily_timezone!r}, which is no time zone. Use a name such as Europe/Paris. "
            + origin_of("DAILY_TIMEZONE")
        )


def load_settings(environment: Mapping[str, str] = os.environ, env_file: Path = ENV_FILE) -> Settings:
    """Read the settings. The environment wins over the file, and most that are left empty take their default."""
    given = {
        name: text
        for source in (_values_in(env_file), environment)
        for name, value in source.items()
        if (text := _unquoted(value or "")) or name in _OFF_IF_EMPTY
    }
    try:
        return msgspec.convert(given, Settings, strict=False)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$.")
        name = path.rstrip("`")
        raise BadSetting(f"{name} is not right: {problem}. {origin_of(name, environment)} See .env.example.") from None


def misspelt_settings(environment: Mapping[str, str] = os.environ, env_file: Path = ENV_FILE) -> dict[str, str]:
    """Return the setting that each unknown name is close to. The environment has others' names too, so fewer count."""
    known = Settings.__struct_encode_fields__
    return {
        name: near[0]
        for source, likeness in ((_values_in(env_file), 0.6), (environment, 0.88))
        for name in source
        if name not in known and (near := get_close_matches(name.upper(), known, n=1, cutoff=likeness))
    }


def export_picture_font() -> None:
    """Put `PICTURE_FONT` into the environment, where the workers that draw pictures read it."""
    if path := _unquoted(os.environ.get("PICTURE_FONT") or _values_in(ENV_FILE).get("PICTURE_FONT") or ""):
        if not Path(path).is_file():
            raise BadSetting(f"PICTURE_FONT is {path!r}, which is no file. {origin_of('PICTURE_FONT')}")
        os.environ["PICTURE_FONT"] = path


def origin_of(name: str, environment: Mapping[str, str] = os.environ) -> str:
    """Return a sentence that says where a setting's value came from."""
    if _unquoted(environment.get(name, "")):
        return f"{name} comes from the environment, which wins over {ENV_FILE}."
    return f"{name} comes from {ENV_FILE.absolute()}." if _values_in(ENV_FILE).get(name) else ""


def _values_in(env_file: Path) -> dict[str, str | None]:
    return dotenv_values(stream=StringIO(read_env_file(env_file)))


def _unquoted(value: str) -> str:
    """Return a value without its quotes, which Docker's `--env-file` and Windows' `set` keep."""
    value = value.strip()
    return value[1:-1].strip() if len(value) > 1 and value[0] + value[-1] in ('""', "''", "“”", "‘’") else value


def read_env_file(path: Path) -> str:
    try:
        saved = path.read_bytes()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise BadSetting(f"{path} cannot be read: {error.strerror}. Let the bot's user read it.") from None
    return saved.decode(json.detect_encoding(saved), errors="replace")  # Notepad adds a BOM; PowerShell writes UTF-16
