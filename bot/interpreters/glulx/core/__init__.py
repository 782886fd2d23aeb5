"""Holds the part of the machine that is compiled. `wasm.subset` says what it may use."""
