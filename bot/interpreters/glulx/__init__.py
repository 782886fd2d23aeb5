"""The Glulx machine, version 3.1.3. `machine.GlulxMachine` is the way in."""
