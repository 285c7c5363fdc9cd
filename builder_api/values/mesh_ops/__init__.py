"""The work behind Mesh's methods. Each public function here takes the mesh first, and is listed in the class."""
