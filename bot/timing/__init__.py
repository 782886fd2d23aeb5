"""Provides deadlines, rate limits, periodic jobs and time zones. It knows nothing else of the bot."""
