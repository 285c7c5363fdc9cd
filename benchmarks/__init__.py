"""Speed targets, measured beside peers."""
