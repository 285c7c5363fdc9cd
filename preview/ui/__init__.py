"""Qt views of the model, one panel a file."""
