# Written by scripts/python_stubs.py.
# ruff: noqa: E501, E741
# mypy: disable-error-code="overload-overlap"
from collections.abc import Mapping
from typing import Any, Literal, overload

from gegen import results
from gegen._keywords import Number, Numbers, Whole

@overload
def dimension(
    *,
    d: Literal["d"],
    l: Number | None = None,
    degree: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.DimensionInD:
    """The number of spherical harmonics of a degree.

    The result is a gegen.results.Dimension, with the fields below. With d="d", each Value
    is a gegen.results.FormulaInD. In a sweep, each row of `sweep` has them.

    Parameters
    ----------
    d, dimension : Number
        the dimension, or d for formulas in d
    l, degree : Number
        the harmonic degree
    digits : Whole
        how many significant digits must be right (default 10)
    set : str | Mapping[Any, Number]
        the parameters of the formulas, as in {"sigma": 0.5}. A list gives a row each
    threads : Whole
        how many threads run a sweep's rows, or samples; 0 is one on each core (default 0)
    timeout : float
        stop after this many seconds, with what was reached
    explain : bool
        also say how each integral was computed
    executor : Any
        a Dask client or a concurrent.futures executor. The result is the same without

    Returns
    -------
    notes : list[str]
        why something is None, unproved or short of digits
    d : int | str
        the dimension, or "d"
    degree : int
        the harmonic degree ℓ
    dimension : Value
        the number of spherical harmonics

    Examples
    --------
    >>> int(gegen.basis.dimension(d=100, l=2).dimension)
    5049
    >>> gegen.basis.dimension(d="d", l=2).dimension.to_sympy()
    (d - 1)*(d + 2)/2
    """

@overload
def dimension(
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    l: Number | None = None,
    degree: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Dimension: ...
@overload
def dimension(
    *,
    d: Literal["d"],
    l: Numbers | None = None,
    degree: Numbers | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.DimensionInDSweep: ...
@overload
def dimension(
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    l: Numbers | None = None,
    degree: Numbers | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.DimensionSweep: ...
@overload
def gegenbauer(
    *,
    d: Literal["d"],
    l: Number | None = None,
    degree: Number | None = None,
    at: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.GegenbauerInD:
    """The Gegenbauer polynomial Q_l.

    The result is a gegen.results.Gegenbauer, with the fields below. With d="d", each Value
    is a gegen.results.FormulaInD. In a sweep, each row of `sweep` has them.

    Parameters
    ----------
    d, dimension : Number
        the dimension, or d for formulas in d
    l, degree : Number
        the harmonic degree
    at : Number
        a point at which to evaluate it
    digits : Whole
        how many significant digits must be right (default 10)
    set : str | Mapping[Any, Number]
        the parameters of the formulas, as in {"sigma": 0.5}. A list gives a row each
    threads : Whole
        how many threads run a sweep's rows, or samples; 0 is one on each core (default 0)
    timeout : float
        stop after this many seconds, with what was reached
    explain : bool
        also say how each integral was computed
    executor : Any
        a Dask client or a concurrent.futures executor. The result is the same without

    Returns
    -------
    notes : list[str]
        why something is None, unproved or short of digits
    d : int | str
        the dimension, or "d"
    degree : int
        the harmonic degree ℓ
    coefficients : list[Term]
        those of Q_ℓ(t), with E Q_ℓ² = 1

        - power: the power of the variable
        - coefficient: its coefficient
    value : Value
        With at, the value there

    Examples
    --------
    >>> gegen.basis.gegenbauer(d=3, l=2).to_sympy()
    3*sqrt(5)*t**2/2 - sqrt(5)/2
    """

@overload
def gegenbauer(
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    l: Number | None = None,
    degree: Number | None = None,
    at: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Gegenbauer: ...
@overload
def gegenbauer(
    *,
    d: Literal["d"],
    l: Numbers | None = None,
    degree: Numbers | None = None,
    at: Numbers | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.GegenbauerInDSweep: ...
@overload
def gegenbauer(
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    l: Numbers | None = None,
    degree: Numbers | None = None,
    at: Numbers | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.GegenbauerSweep: ...
@overload
def hermite(
    *,
    d: Literal["d"],
    l: Number | None = None,
    degree: Number | None = None,
    k: Number | None = None,
    order: Number | None = None,
    r: Number | None = None,
    radius: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.HermiteInD:
    """The harmonic coefficients c_(k,l)(r) of a Hermite polynomial.

    The result is a gegen.results.Hermite, with the fields below. With d="d", each Value is
    a gegen.results.FormulaInD. In a sweep, each row of `sweep` has them.

    Parameters
    ----------
    d, dimension : Number
        the dimension, or d for formulas in d
    l, degree : Number
        the harmonic degree
    k, order : Number
        the degree of the Hermite polynomial
    r, radius : Number
        a norm at which to evaluate it
    digits : Whole
        how many significant digits must be right (default 10)
    set : str | Mapping[Any, Number]
        the parameters of the formulas, as in {"sigma": 0.5}. A list gives a row each
    threads : Whole
        how many threads run a sweep's rows, or samples; 0 is one on each core (default 0)
    timeout : float
        stop after this many seconds, with what was reached
    explain : bool
        also say how each integral was computed
    executor : Any
        a Dask client or a concurrent.futures executor. The result is the same without

    Returns
    -------
    notes : list[str]
        why something is None, unproved or short of digits
    d : int | str
        the dimension, or "d"
    degree : int
        the harmonic degree ℓ
    order : int
        the degree k of the Hermite polynomial
    coefficients : list[Term]
        those of c(r), where He_k(r t) = Σ c(r) Q_ℓ(t)

        - power: the power of the variable
        - coefficient: its coefficient
    norm2 : Value
        E c(R)²
    mean : Value
        E c(R)
    value : Value
        With r, the value there

    Examples
    --------
    >>> gegen.basis.hermite(d="d", k=3, l=1).norm2.leading_term
    '18/d'
    """

@overload
def hermite(
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    l: Number | None = None,
    degree: Number | None = None,
    k: Number | None = None,
    order: Number | None = None,
    r: Number | None = None,
    radius: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Hermite: ...
@overload
def hermite(
    *,
    d: Literal["d"],
    l: Numbers | None = None,
    degree: Numbers | None = None,
    k: Numbers | None = None,
    order: Numbers | None = None,
    r: Numbers | None = None,
    radius: Numbers | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.HermiteInDSweep: ...
@overload
def hermite(
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    l: Numbers | None = None,
    degree: Numbers | None = None,
    k: Numbers | None = None,
    order: Numbers | None = None,
    r: Numbers | None = None,
    radius: Numbers | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.HermiteSweep: ...
@overload
def tensor(
    *,
    d: Literal["d"],
    l: Number | None = None,
    degree: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.TensorInD:
    """The weights and moments of the harmonic tensor.

    The result is a gegen.results.Tensor, with the fields below. With d="d", each Value is a
    gegen.results.FormulaInD. In a sweep, each row of `sweep` has them.

    Parameters
    ----------
    d, dimension : Number
        the dimension, or d for formulas in d
    l, degree : Number
        the harmonic degree
    digits : Whole
        how many significant digits must be right (default 10)
    set : str | Mapping[Any, Number]
        the parameters of the formulas, as in {"sigma": 0.5}. A list gives a row each
    threads : Whole
        how many threads run a sweep's rows, or samples; 0 is one on each core (default 0)
    timeout : float
        stop after this many seconds, with what was reached
    explain : bool
        also say how each integral was computed
    executor : Any
        a Dask client or a concurrent.futures executor. The result is the same without

    Returns
    -------
    notes : list[str]
        why something is None, unproved or short of digits
    d : int | str
        the dimension, or "d"
    degree : int
        the harmonic degree ℓ
    weights : list[TensorWeight]
        those of H(z) = Σ w_j Sym(z^⊗(ℓ−2j) ⊗ I^⊗j)

        - traces: j, the number of identities
        - weight: w_j
    reproducing_constant : Value
        E[Q_ℓ(⟨w, z⟩) H(z)] / H(w)
    norm2 : Value
        ‖H(z)‖²
    second_moment : Value
        E[H ⊗ H], over the projector on traceless tensors

    Examples
    --------
    >>> gegen.basis.tensor(d=3, l=2).norm2.to_sympy()
    15/2
    """

@overload
def tensor(
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    l: Number | None = None,
    degree: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Tensor: ...
@overload
def tensor(
    *,
    d: Literal["d"],
    l: Numbers | None = None,
    degree: Numbers | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.TensorInDSweep: ...
@overload
def tensor(
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    l: Numbers | None = None,
    degree: Numbers | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.TensorSweep: ...
@overload
def smoothing(
    *,
    d: Literal["d"],
    l: Number | None = None,
    degree: Number | None = None,
    lambda_: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.SmoothingInD:
    """What landscape smoothing multiplies a degree by.

    The result is a gegen.results.Smoothing, with the fields below. With d="d", each Value
    is a gegen.results.FormulaInD. In a sweep, each row of `sweep` has them.

    Parameters
    ----------
    d, dimension : Number
        the dimension, or d for formulas in d
    l, degree : Number
        the harmonic degree
    lambda_ : Number
        the strength of the smoothing (default d^(1/4))
    digits : Whole
        how many significant digits must be right (default 10)
    set : str | Mapping[Any, Number]
        the parameters of the formulas, as in {"sigma": 0.5}. A list gives a row each
    threads : Whole
        how many threads run a sweep's rows, or samples; 0 is one on each core (default 0)
    timeout : float
        stop after this many seconds, with what was reached
    explain : bool
        also say how each integral was computed
    executor : Any
        a Dask client or a concurrent.futures executor. The result is the same without

    Returns
    -------
    notes : list[str]
        why something is None, unproved or short of digits
    d : int | str
        the dimension, or "d"
    degree : int
        the harmonic degree ℓ
    lambda_ : str
        the strength λ
    constant : Value
        C, the limit of λ^ℓ m(λ)
    value : Value
        With a number d, the multiplier m(λ)
    small_lambda : FormulaInD
        With d="d", m(λ) for λ ≤ 1

        - formula: the exact formula in d
        - latex: the same in LaTeX
        - leading_term: its leading term as d → ∞
        - leading_latex: the same in LaTeX
    large_lambda : FormulaInD
        With d="d", m(λ) for λ ≥ 1, in terms of C

    Examples
    --------
    >>> gegen.basis.smoothing(d=4, l=2, lambda_=2).value.to_fraction()
    Fraction(1, 12)
    """

@overload
def smoothing(
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    l: Number | None = None,
    degree: Number | None = None,
    lambda_: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Smoothing: ...
@overload
def smoothing(
    *,
    d: Literal["d"],
    l: Numbers | None = None,
    degree: Numbers | None = None,
    lambda_: Numbers | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.SmoothingInDSweep: ...
@overload
def smoothing(
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    l: Numbers | None = None,
    degree: Numbers | None = None,
    lambda_: Numbers | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.SmoothingSweep: ...
