"""The work behind Texture's methods. Each public function here takes the texture first, and is listed in the class.

Places and lengths are shares of the picture's size, so a script looks the same at any resolution. Arithmetic is on
the stored values, as in an image editor.
"""
