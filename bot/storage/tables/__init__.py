"""Holds the SQL that the host or several features use. Each module has a table or two, and functions on them."""
