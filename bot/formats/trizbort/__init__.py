"""Reads maps drawn in Trizbort (XML) or Trizbort.io (JSON). Both become a `Drawing`, which becomes rooms."""

from bot.engine import ReadOptions
from bot.formats.draft import Draft
from bot.formats.trizbort import from_json, from_xml


def read_trizbort(text: str, options: ReadOptions, draft: Draft) -> None:
    is_json = text.lstrip().startswith(("{", "[")) or ('"elements"' in text and "<trizbort" not in text)
    (from_json if is_json else from_xml).parse(text, draft).add_to(draft)
