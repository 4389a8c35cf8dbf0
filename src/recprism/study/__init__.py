"""A study's config: its file, its checks and the runs that it describes."""
