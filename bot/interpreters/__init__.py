"""Runs stories in Z-code, Glulx and Ink, and knows nothing of the bot.

`files.read_story` checks a file. `player.start` plays its first turn, and `player.resume` each later one from the
snapshot that the last one gave. The cores of the two virtual machines are plain Python over integers, which `wasm`
compiles for speed and for the sandbox.

Docstrings cite these specifications by section: the Z-Machine Standards Document 1.1 ("Standard"), Glulx 3.1.3, Glk
0.7.6 and Blorb 2.0.4.
"""
