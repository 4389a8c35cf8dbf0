"""A study as a whole: its config, its jobs and what decides whether they rerun."""
