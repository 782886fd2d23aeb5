"""The quest file: reading its TOML, checking it, and compiling it to a `QuestWorld`."""
