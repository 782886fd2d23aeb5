"""Holds the Z-machine's instructions, in the subset of Python that `wasm` compiles."""
