"""Figures for a paper, as PDF and PNG."""
