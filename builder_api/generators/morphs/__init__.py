"""The character morpher: a base mesh, blended toward targets with the same vertex order."""
