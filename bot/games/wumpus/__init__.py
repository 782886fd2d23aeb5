"""Defines Hunt the Wumpus, in its classic and fair modes, and the coach that reasons about it."""
