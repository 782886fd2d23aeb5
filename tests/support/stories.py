from pathlib import Path

COTTAGE_FILE = Path(__file__).parents[1] / "interpreters" / "stories" / "cottage.z5"
COTTAGE = COTTAGE_FILE.read_bytes()
