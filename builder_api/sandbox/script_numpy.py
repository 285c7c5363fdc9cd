"""The part of numpy that a script gets: array mathematics, and nothing that reaches files or raw memory."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from builder_api.sandbox import safe_ufunc
from builder_api.sandbox.allowed import NUMPY_SCALARS, public, words
from builder_api.sandbox.chance import Chance
from builder_api.sandbox.guards import Guards, Module
from builder_api.sandbox.stand_ins import stand_in

_NAMES = words(
    """all allclose amax amin angle any append apply_along_axis arange argmax argmin argpartition argsort argwhere
    around array array_equal array_split asarray ascontiguousarray astype atleast_1d atleast_2d atleast_3d average
    bartlett bincount blackman block broadcast_arrays broadcast_shapes broadcast_to c_ choose column_stack
    compress concat concatenate convolve copy copyto corrcoef correlate count_nonzero cov cross cumprod cumsum delete
    diag diag_indices diagonal diff digitize dot dsplit dstack dtype e ediff1d einsum errstate euler_gamma expand_dims
    extract eye fill_diagonal finfo flatnonzero flip fliplr flipud fromfunction fromiter full full_like geomspace
    gradient hamming hanning histogram histogram2d hsplit hstack identity iinfo imag indices inf inner insert interp
    intersect1d isclose isin isscalar issubdtype ix_ kaiser kron lexsort linspace logspace matrix_transpose max mean
    median meshgrid mgrid min moveaxis nan nan_to_num nanargmax nanargmin nanmax nanmean nanmedian nanmin nanstd nansum
    ndenumerate ndim ndindex newaxis nonzero ogrid ones ones_like outer pad partition percentile permute_dims pi
    piecewise place polyfit polyval prod ptp put put_along_axis putmask quantile r_ ravel ravel_multi_index real repeat
    reshape resize roll roots rot90 round s_ searchsorted select setdiff1d shape sinc size sort split squeeze stack std
    sum swapaxes take take_along_axis tensordot tile trace transpose trapezoid tri tril tril_indices trim_zeros triu
    triu_indices union1d unique unravel_index unstack unwrap vander var vdot vectorize vsplit vstack where zeros
    zeros_like seterr bool bool_ int_ intp double single generic number integer floating"""
)
_LINALG = words(
    """LinAlgError cholesky cond cross det eig eigh eigvals eigvalsh inv lstsq matrix_norm matrix_power matrix_rank
    multi_dot norm pinv qr slogdet solve svd vector_norm"""
)
_FFT = words("fft ifft fft2 ifft2 fftn ifftn rfft irfft rfft2 irfft2 rfftn irfftn fftfreq rfftfreq fftshift ifftshift")
_DRAWS = words(
    """beta binomial choice dirichlet exponential gamma integers laplace lognormal multivariate_normal normal
    permutation permuted poisson rand randint randn random random_sample shuffle standard_normal triangular uniform
    vonmises weibull"""
)


@cache
def _members() -> dict[str, Any]:
    return {
        **{
            name: safe_ufunc.Ufunc(value)
            for name, value in vars(np).items()
            if isinstance(value, np.ufunc) and name[0] != "_"
        },
        **{name: getattr(np, name) for name in _NAMES},
        **{kind.__name__: kind for kind in NUMPY_SCALARS},
        "clip": safe_ufunc.clip,
        "empty": np.zeros,  # uncleared memory would show earlier builds
        "empty_like": np.zeros_like,
        "ndarray": stand_in(np.ndarray),
    }


def make_numpy(guards: Guards, chance: Chance) -> dict[str, Any]:
    def seeded(kind: type, make: Callable[[Any], Any]) -> Callable[..., Any]:
        guards.allow(kind, _DRAWS)
        return lambda seed=None: make(chance.seed_or_fresh(seed))

    @cache
    def shared() -> tuple[np.random.RandomState, Callable[..., None]]:  # few scripts use it, and it is slow to make
        state = np.random.RandomState()
        return state, chance.follow(state.seed)

    def draw(name: str) -> Callable[..., Any]:
        return lambda *args, **kwargs: getattr(shared()[0], name)(*args, **kwargs)

    draws = {
        **{name: draw(name) for name in _DRAWS & public(np.random.RandomState)},
        "seed": lambda seed=None: shared()[1](seed),
        "default_rng": seeded(np.random.Generator, np.random.default_rng),
        "RandomState": seeded(np.random.RandomState, np.random.RandomState),
        "Generator": stand_in(np.random.Generator),
    }
    submodules = {
        "linalg": {name: getattr(np.linalg, name) for name in _LINALG},
        "fft": {name: getattr(np.fft, name) for name in _FFT},
        "random": draws,
        "typing": dict.fromkeys(("NDArray", "ArrayLike", "DTypeLike"), stand_in(np.ndarray)),
    }
    return _members() | {name: Module(f"numpy.{name}", members) for name, members in submodules.items()}
