"""Why AMA recommends what it does: for one user, and over a whole dataset."""
