"""Implements the Z-machine, versions 3, 4, 5, 7 and 8. Start reading at `machine.ZMachine`."""
