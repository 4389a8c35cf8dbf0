"""Tables for a paper, as CSV, Markdown and LaTeX."""
