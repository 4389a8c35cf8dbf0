"""What is known of the items: their tags and titles."""
