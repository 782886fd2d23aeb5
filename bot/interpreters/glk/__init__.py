"""Implements Glk 0.7.6, the library through which a Glulx story reads and writes. `dispatch` lists its calls."""
