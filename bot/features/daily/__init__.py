"""Runs the daily hunt: one fair cave a day for everyone, with one attempt each."""
