"""Maps drawn in Trizbort (XML) or Trizbort.io (JSON). Both become a `Drawing`, which becomes rooms."""

from bot.formats.draft import Draft
from bot.formats.reading import Options


def read_trizbort(text: str, options: Options, draft: Draft) -> None:
    if text.lstrip().startswith(("{", "[")) or ('"elements"' in text and "<trizbort" not in text):
        from bot.formats.trizbort.from_json import parse
    else:
        from bot.formats.trizbort.from_xml import parse

    parse(text, draft).transcribe(draft)
