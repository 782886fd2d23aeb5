"""`lamplighter transfer`: move everything to another database."""

import argparse
import asyncio

from bot.cli.progress import progress_bars
from bot.storage.backends.locations import locate
from bot.storage.backup.transfer import transfer


def run(args: argparse.Namespace) -> int:
    source, target = locate(args.source), locate(args.target)
    with progress_bars() as progress:
        counts = asyncio.run(transfer(source, target, progress))
    for table, rows in counts.items():
        print(f"{rows:>12,}  {table}")
    print(f"Copied {sum(counts.values()):,} rows to {target}, and verified every one. {source} is unchanged.")
    print("Set DATABASE_URL to the new database, and start the bot.")
    return 0
