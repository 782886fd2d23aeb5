"""Implements the Glulx machine, version 3.1.3. Start reading at `machine.GlulxMachine`."""
