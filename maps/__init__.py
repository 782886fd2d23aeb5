"""Holds the bundled maps, as files that any map author could have written."""

from pathlib import Path

FOLDER = Path(__file__).parent
