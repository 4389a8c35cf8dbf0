"""The one reader of tables: from a file as it was saved to named columns of text."""
