"""What the workflow's jobs share: their logs, records, estimates and status."""
