"""Recommenders: one module each, listed in `table`."""
