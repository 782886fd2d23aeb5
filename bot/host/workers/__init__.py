"""Costly work, in other processes.

`pool` takes a call and gives its result, `fair_queue` decides whose job is next, `jobs` turns calls into bytes and
back, `process` is the bot's handle on one worker, and `child` is what runs inside it.
"""
