"""The immutable values that parts are made of."""
