"""The daily hunt: one fair cave a day for everyone, and one attempt each."""
