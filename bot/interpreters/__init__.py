"""Interpreters for Z-code, Glulx and Ink. They know nothing of the bot.

`files.read_story` checks a file, and `player.play` runs one turn of it from a snapshot. The cores of the two virtual
machines are plain Python over integers, which `wasm` compiles for speed and for the sandbox.
"""
