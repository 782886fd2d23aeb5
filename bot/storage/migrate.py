"""Bringing a database up to date from the numbered files in `migrations/`."""

from importlib.resources import files

from bot.storage.database import CannotOpen, Database

_MIGRATING = 1  # a lock key


def scripts() -> dict[int, str]:
    found = sorted((file for file in files("migrations").iterdir() if file.name.endswith(".sql")), key=str)
    return {int(file.name.partition("_")[0]): file.read_text("utf-8") for file in found}


async def pending(db: Database) -> list[int]:
    """The migrations still to run. It only reads, so a database from a newer version is refused untouched."""
    known = scripts()
    if "migrations" not in await db.tables():
        return list(known)
    applied = {number for (number,) in await db.query("SELECT number FROM migrations")}
    if applied - known.keys():
        raise CannotOpen(
            f"The database is from a newer version of Lamplighter: its format is {max(applied)}, and this version "
            f"knows up to {max(known)}. It was left untouched. Upgrade Lamplighter, or restore an older backup."
        )
    return [number for number in known if number not in applied]


async def migrate(db: Database) -> None:
    """Run all that is pending in one transaction: a failure or a kill leaves the old database whole."""
    async with db.transaction() as tx:
        await tx.lock(_MIGRATING)
        await tx.run_script("CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY);")
        applied = {number for (number,) in await tx.query("SELECT number FROM migrations")}
        for number, script in scripts().items():
            if number not in applied:
                await tx.run_script(script)
                await tx.query("INSERT INTO migrations (number) VALUES (?)", number)
