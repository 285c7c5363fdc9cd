"""Trees and other plants: their branching, bark, leaves and sway."""
