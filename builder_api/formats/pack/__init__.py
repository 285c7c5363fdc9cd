"""Sprite packs, whose format is in docs/packs.md."""
