"""Running a subset of Python as WebAssembly: `subset` is what a core may use, and `compiler` turns it into text."""
