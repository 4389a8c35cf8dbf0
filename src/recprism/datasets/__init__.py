"""A dataset as a whole: its settings, where its files come from, and its stages in a row."""
