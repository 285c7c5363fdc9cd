"""The annotations that give a kernel its signature. The digit is the number of dimensions.

`Out` arrays are written to, so they must already be contiguous and of that type. The others are converted.
"""

from typing import Annotated, NamedTuple, TypeAlias

from builder_api.core.arrays import Array


class ArrayKind(NamedTuple):
    dtype: str
    dimensions: int
    is_written: bool = False


Bytes1: TypeAlias = Annotated[Array, ArrayKind("uint8", 1)]
Words1: TypeAlias = Annotated[Array, ArrayKind("uint32", 1)]
Words2: TypeAlias = Annotated[Array, ArrayKind("uint32", 2)]
Ints1: TypeAlias = Annotated[Array, ArrayKind("int32", 1)]
Ints2: TypeAlias = Annotated[Array, ArrayKind("int32", 2)]
Floats1: TypeAlias = Annotated[Array, ArrayKind("float32", 1)]
Floats2: TypeAlias = Annotated[Array, ArrayKind("float32", 2)]
Floats3: TypeAlias = Annotated[Array, ArrayKind("float32", 3)]
Doubles1: TypeAlias = Annotated[Array, ArrayKind("float64", 1)]
Doubles2: TypeAlias = Annotated[Array, ArrayKind("float64", 2)]

OutBytes1: TypeAlias = Annotated[Array, ArrayKind("uint8", 1, True)]
OutWords1: TypeAlias = Annotated[Array, ArrayKind("uint32", 1, True)]
OutInts2: TypeAlias = Annotated[Array, ArrayKind("int32", 2, True)]
OutFloats1: TypeAlias = Annotated[Array, ArrayKind("float32", 1, True)]
OutFloats2: TypeAlias = Annotated[Array, ArrayKind("float32", 2, True)]
OutDoubles2: TypeAlias = Annotated[Array, ArrayKind("float64", 2, True)]
OutFloats3: TypeAlias = Annotated[Array, ArrayKind("float32", 3, True)]
