"""Work that needs no window."""
