"""The part of the machine that is compiled: see `wasm.subset` for what it may use."""
