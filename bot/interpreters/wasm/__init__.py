"""Runs a subset of Python as WebAssembly. `subset` says what a core may use, and `compiler` translates it."""
