"""From raw files to filtered interactions and their split."""
