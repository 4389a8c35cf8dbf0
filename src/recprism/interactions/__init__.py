"""From rows of user and item to filtered pairs and their split."""
