"""The contract between a script and Mobs."""
