"""The desktop tool and the command line."""
