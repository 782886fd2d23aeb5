"""Interpreters for Z-code, Glulx and Ink. They know nothing of the bot.

`files.read_story` checks a file. `player.start` plays its first turn, and `player.resume` each later one from the
snapshot that the last one gave. The cores of the two virtual machines are plain Python over integers, which `wasm`
compiles for speed and for the sandbox.
"""
