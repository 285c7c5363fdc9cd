"""Baking a media root into a folder of packs, redoing only what has changed."""
