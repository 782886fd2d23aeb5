"""The Z-machine, versions 3, 4, 5, 7 and 8, after the Z-Machine Standards Document 1.1."""
