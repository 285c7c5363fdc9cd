"""OpenGL 3.3, for the viewport and for headless pictures alike."""
