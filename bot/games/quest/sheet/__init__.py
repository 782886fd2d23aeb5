"""Makes a quest of a sheet of questions.

`cells` reads the file, `headings` finds its columns, `questions` understands each row, and `reader` writes the TOML
that is then read like any other quest.
"""
