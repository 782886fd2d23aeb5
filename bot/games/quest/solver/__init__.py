"""Solves a quest, for its proof and its hints.

`model` reduces a quest to what matters, `search` and `dead_ends` explore it, `script` turns what they find back into
commands, and `proof`, `stuck` and `hints` put it into words. Where those leave a doubt, `exhaustive` and `resources`
play every move. `routes` aims at one ending, and follows clocks.
"""
