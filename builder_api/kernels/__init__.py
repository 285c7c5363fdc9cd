"""Arrays in, arrays out: numba kernels and library calls. Nothing heavy loads until one is called."""
