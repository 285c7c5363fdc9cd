"""The work behind Sound's methods. Each of those takes the sound first, and is listed in the class.

Times are seconds and frequencies hertz. Nothing clips here: the mixer and the exports see to the level.
"""
