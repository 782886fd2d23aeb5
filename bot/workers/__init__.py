"""Runs costly functions in other processes, so that no turn waits for them and a runaway one can be killed.

`pool` takes a call and returns its result, `lanes` decides whose job is next, `jobs` turns calls into bytes and back,
`process` is the bot's handle on one worker, and `child` is the program that runs inside it.
"""
