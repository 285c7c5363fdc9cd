"""Finding the settings that break scripts."""
