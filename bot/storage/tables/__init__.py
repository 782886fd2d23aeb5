"""The queries. Each module owns a table or two, as functions that take a connection."""
