"""What `benchmarks.survey` times. But for `files` and `peers`, these modules also run as scripts, in the sandbox.

A module's CASES are functions by name, and the first word of a name is the operation that it covers. Their arguments
name what they need from `inputs`, and from its own INPUTS. `n` is the size, where 1 is the usual, and `k` is a number
near 1 that is new each turn.
"""
