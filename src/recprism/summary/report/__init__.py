"""The study on one self-contained page."""
