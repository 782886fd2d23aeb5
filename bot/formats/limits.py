"""Sets how much one map file may hold. `docs/authors/maps.md` states these limits for authors."""

MAX_BYTES = 2 * 1024 * 1024
MAX_ROOMS = 10_000
MAX_LINES = 200_000
MAX_NAME = 1_000  # characters in a room's name, or in the map's title
MAX_TEXT = 100_000  # characters in a room's description
MAX_DIGITS = 18  # in a room's number

MAX_ERRORS = 1_000  # reading stops after this many
MAX_WARNINGS = 1_000  # of one kind; the rest are counted
