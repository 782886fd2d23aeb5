"""Holds the numbered migrations, which are applied in order at start. A released one is never edited."""
