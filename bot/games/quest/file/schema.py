"""Builds the JSON Schema of a quest file, for editors. Run this module to print `docs/quest.schema.json`."""

import json

import msgspec

from bot.engine import Direction
from bot.games.quest.file.spec import QuestFile


def schema_text() -> str:
    schema = msgspec.json.schema(QuestFile)
    exits = schema["$defs"]["RoomTable"]["properties"]["exits"]
    schema["$defs"]["Way"] = exits["additionalProperties"]
    exits["properties"] = {way: {"$ref": "#/$defs/Way"} for way in Direction}  # so that editors offer them
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}, indent=2) + "\n"


if __name__ == "__main__":
    print(schema_text(), end="")
