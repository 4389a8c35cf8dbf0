"""From finished runs to tables, correlations, figures and the report."""
