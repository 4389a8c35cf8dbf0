"""From item tags to the ground-truth factors that each user holds."""
