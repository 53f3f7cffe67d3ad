# Written by scripts/python_stubs.py.
# ruff: noqa: E501, E741
# mypy: disable-error-code="overload-overlap"
from collections.abc import Iterable, Mapping
from typing import Any, Literal, overload

from gegen import results
from gegen._keywords import Function, Number, Numbers, Pairs, Path, Runs, Whole
from gegen._transform import Transform

@overload
def predict(
    model: Function,
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    max_degree: Whole | None = None,
    digits: Whole | None = None,
    certify: bool | None = None,
    overlap: Number | None = None,
    prior: Literal["gaussian", "rademacher"] | str | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"] | str | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Prediction:
    """How many samples and how much time each algorithm needs.

    The result is a gegen.results.Prediction, with the fields below. It has those of
    gegen.results.Leap instead for several indices, or on the hypercube. In a sweep, each
    row of `sweep` has them.

    Parameters
    ----------
    model : Function
        the model, such as "tanh(g) + 0.5*noise"
    d, dimension : Number
        the dimension of x
    max_degree : Whole
        the last degree shown (default 8)
    digits : Whole
        how many significant digits must be right (default 10)
    certify : bool
        enclose the values rigorously from both sides, or else bound them
    overlap : Number
        also plan for this overlap: each algorithm's samples and memory
    prior : Literal["gaussian", "rademacher"] | str
        in that plan, the law of the weights: gaussian (the default), rademacher or sparse:RHO
    input : Literal["gaussian", "sphere", "ball", "hypercube"] | str
        the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube (default gaussian)
    no_norm : bool
        hide the norm of x from the learner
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
    model : str
        the model, as text
    input : str
        the law of x
    norm_seen : bool
        whether the learner sees ‖x‖
    d : int | None
        the dimension
    degrees : list[DegreeSignal]
        a row for each harmonic degree

        - degree: the harmonic degree ℓ
        - dimension: n, the number of harmonics of this degree
        - xi_norm2: the signal ‖ξ‖²
        - samples: √n/‖ξ‖²
        - runtime: n/‖ξ‖²
        - large_d: the signal as d grows
        - lower_bound: With certify, a proved bound, for a label with infinitely many values
    information_exponent : int | None
        the first k ≥ 1 with μ_k ≠ 0
    information_exponent_proof : ExponentProof
        how far that is proved

        - grade: certified if it is proved
        - reason: the proof, or what is missing from one
        - steps: what was found at each degree from 1, a line each
    generative_exponent : int | None
        the first k ≥ 1 with λ_k ≠ 0
    generative_exponent_proof : ExponentProof
        how far that is proved
    sample_optimal : OptimalDegree | None
        the degree of the fewest samples

        - samples: the samples at this d, with the constant 1
        - runtime: the time at this d, with the constant 1
        - sample_exponent: the power of d in the samples
        - sample_exponent_error: If that is a fitted slope, its error
        - sample_exponent_is_bound: If that may be lower, True
        - runtime_exponent: the power of d in the time
        - runtime_exponent_error: If that is a fitted slope, its error
        - runtime_exponent_is_bound: If that may be lower, True
        - degree: the harmonic degree
        - ties: the degrees of the same order, itself too
        - ties_error: If a tie rests on fitted slopes, how far the powers may differ
        - ties_are_of_bounds: If the order of one of them is only a bound, True
        - search_complete: whether no degree beyond the search can do better
        - within_error: the degrees whose cost the errors do not tell from this one's
    runtime_optimal : OptimalDegree | None
        the degree of the least time
    search : Search
        how far the degrees were searched

        - complete: whether no higher degree can do better
        - last_degree: the last that was computed
    frontier : list[DegreeCosts]
        the degrees that no other beats on both costs

        - samples: the samples at this d, with the constant 1
        - runtime: the time at this d, with the constant 1
        - sample_exponent: the power of d in the samples
        - sample_exponent_error: If that is a fitted slope, its error
        - sample_exponent_is_bound: If that may be lower, True
        - runtime_exponent: the power of d in the time
        - runtime_exponent_error: If that is a fitted slope, its error
        - runtime_exponent_is_bound: If that may be lower, True
        - degree: the harmonic degree
    low_degree : LowDegreeBounds
        lower bounds on the samples, with their constants

        - null: the null of the tests
        - degrees: a row for each sample-wise degree
    algorithms : list[AlgorithmCosts]
        each algorithm's order of growth

        - samples: the samples at this d, with the constant 1
        - runtime: the time at this d, with the constant 1
        - sample_exponent: the power of d in the samples
        - sample_exponent_error: If that is a fitted slope, its error
        - sample_exponent_is_bound: If that may be lower, True
        - runtime_exponent: the power of d in the time
        - runtime_exponent_error: If that is a fitted slope, its error
        - runtime_exponent_is_bound: If that may be lower, True
        - key: a name for programs
        - name: a name for people
        - goal: detection or recovery
        - kind: what kind of statement this is
        - degree: the degree that it uses
        - sample_order: the order of the samples
        - runtime_order: the order of the time
        - sample_optimal: whether it is the cheapest at the sample-optimal degree
        - runtime_optimal: whether it is the cheapest at the runtime-optimal degree
        - unavailable: why it has no costs
    sharp : list[SharpSamples]
        the numbers of samples that include their constants

        - key: detection, mean_half_overlap or spectral_threshold
        - meaning: what happens at this many samples
        - degree: the degree that is used
        - samples: the number of samples
    planning : Planning
        With overlap, what each method needs to reach it

        - overlap: the target
        - methods: a row for each method
        - best: the key of the method of the fewest samples
        - command: the shell command that would test it
        - alpha_in_principle: where AMP fails at every α, the α above which the best estimate succeeds

    Examples
    --------
    >>> result = gegen.predict("abs(g) + 0.3*noise", d=1000)
    >>> best = result.sample_optimal
    >>> print(best and (best.degree, best.sample_exponent))
    (2, 1.0)
    """

@overload
def predict(
    model: Function,
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    max_degree: Whole | None = None,
    digits: Whole | None = None,
    certify: bool | None = None,
    overlap: Numbers | None = None,
    prior: Literal["gaussian", "rademacher"]
    | str
    | Iterable[Literal["gaussian", "rademacher"] | str]
    | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"]
    | str
    | Iterable[Literal["gaussian", "sphere", "ball", "hypercube"] | str]
    | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.PredictionSweep: ...
@overload
def spectrum(
    model: Function,
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    max_degree: Whole | None = None,
    digits: Whole | None = None,
    certify: bool | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"] | str | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Spectrum:
    """The signal ‖ξ‖² at each harmonic degree, and its costs.

    The result is a gegen.results.Spectrum, with the fields below. In a sweep, each row of
    `sweep` has them.

    Parameters
    ----------
    model : Function
        the model, such as "tanh(g) + 0.5*noise"
    d, dimension : Number
        the dimension of x
    max_degree : Whole
        the last degree shown (default 8)
    digits : Whole
        how many significant digits must be right (default 10)
    certify : bool
        enclose the values rigorously from both sides, or else bound them
    input : Literal["gaussian", "sphere", "ball", "hypercube"] | str
        the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube (default gaussian)
    no_norm : bool
        hide the norm of x from the learner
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
    model : str
        the model, as text
    input : str
        the law of x
    norm_seen : bool
        whether the learner sees ‖x‖
    d : int
        the dimension
    degrees : list[DegreeSignal]
        a row for each harmonic degree

        - degree: the harmonic degree ℓ
        - dimension: n, the number of harmonics of this degree
        - xi_norm2: the signal ‖ξ‖²
        - samples: √n/‖ξ‖²
        - runtime: n/‖ξ‖²
        - large_d: the signal as d grows
        - lower_bound: With certify, a proved bound, for a label with infinitely many values

    Examples
    --------
    >>> gegen.spectrum("sign(g)", d=100, max_degree=3).degrees.xi_norm2.round(4)
    array([0.6398, 0.    , 0.1076])
    """

@overload
def spectrum(
    model: Function,
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    max_degree: Whole | None = None,
    digits: Whole | None = None,
    certify: bool | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"]
    | str
    | Iterable[Literal["gaussian", "sphere", "ball", "hypercube"] | str]
    | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.SpectrumSweep: ...
@overload
def exponents(
    model: Function,
    *,
    max_degree: Whole | None = None,
    digits: Whole | None = None,
    certify: bool | None = None,
    d: Number | None = None,
    dimension: Number | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"] | str | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Exponents:
    """The information and generative exponents, with μ_k and λ_k².

    The result is a gegen.results.Exponents, with the fields below. In a sweep, each row of
    `sweep` has them.

    Parameters
    ----------
    model : Function
        the model, such as "tanh(g) + 0.5*noise"
    max_degree : Whole
        the last degree shown (default 8)
    digits : Whole
        how many significant digits must be right (default 10)
    certify : bool
        enclose the values rigorously from both sides, or else bound them
    d, dimension : Number
        the dimension of x
    input : Literal["gaussian", "sphere", "ball", "hypercube"] | str
        the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube (default gaussian)
    no_norm : bool
        hide the norm of x from the learner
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
    model : str
        the model, as text
    input : str
        the law of x
    norm_seen : bool
        whether the learner sees ‖x‖
    information_exponent : int | None
        the first k ≥ 1 with μ_k ≠ 0
    information_exponent_proof : ExponentProof
        how far that is proved

        - grade: certified if it is proved
        - reason: the proof, or what is missing from one
        - steps: what was found at each degree from 1, a line each
    generative_exponent : int | None
        the first k ≥ 1 with λ_k ≠ 0
    generative_exponent_proof : ExponentProof
        how far that is proved
    hermite : list[HermiteTerm]
        a row for each k, from 0

        - degree: k
        - mu: μ_k = E[Y he_k(G)]
        - lambda2: λ_k² = E[E[he_k(G) | Y]²]
        - lower_bound: With certify, a proved bound, for a label with infinitely many values
        - mu_exact: μ_k in closed form, if exact integration gives a short one
        - lambda2_exact: the same of λ_k², for a label that is ±1, or 0 and 1

    Examples
    --------
    >>> result = gegen.exponents("he(3, g)", max_degree=3)
    >>> result.information_exponent, result.generative_exponent
    (3, 1)
    """

@overload
def exponents(
    model: Function,
    *,
    max_degree: Whole | None = None,
    digits: Whole | None = None,
    certify: bool | None = None,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"]
    | str
    | Iterable[Literal["gaussian", "sphere", "ball", "hypercube"] | str]
    | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.ExponentsSweep: ...
@overload
def transform(
    model: Function,
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    l: Number | None = None,
    degree: Number | None = None,
    weights: Literal["xi", "optimal"] | None = None,
    y: Numbers | None = None,
    r: Numbers | None = None,
    radius: Numbers | None = None,
    pairs: bool | None = None,
    points: Whole | None = None,
    digits: Whole | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"] | str | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> Transform:
    """The best label transformation ξ(y, r), as a table.

    The result is also a vectorised function of the labels y and the norms r.

    The result is a gegen.results.TransformTable, with the fields below. In a sweep, each
    row of `sweep` has them.

    Parameters
    ----------
    model : Function
        the model, such as "tanh(g) + 0.5*noise"
    d, dimension : Number
        the dimension of x
    l, degree : Number
        the harmonic degree; with weights="optimal", 2 by default
    weights : Literal["xi", "optimal"]
        xi, or optimal for the spectral method's own weights (default xi)
    y : Numbers
        the labels, as a list or range; by default they span the label's law
    r, radius : Numbers
        the norms, as a list or range; by default three typical ones
    pairs : bool
        take y= and r= side by side, not as a grid
    points : Whole
        about how many labels, without y= (default 30)
    digits : Whole
        how many significant digits must be right (default 10)
    input : Literal["gaussian", "sphere", "ball", "hypercube"] | str
        the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube (default gaussian)
    no_norm : bool
        hide the norm of x from the learner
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
    model : str
        the model, as text
    input : str
        the law of x
    norm_seen : bool
        whether the learner sees ‖x‖
    d : int | None
        the dimension; None in the limit
    degree : int
        the harmonic degree
    points : list[TransformPoint]
        all the labels, for each norm in turn

        - y: the label
        - r: the norm; None if ξ does not depend on it
        - xi: ξ(y, r); None for a label that cannot occur
        - weight: With weights="optimal", the weight of the spectral method

    Examples
    --------
    >>> xi = gegen.transform("g + noise", l=1)
    >>> xi([-1, 0.5, 3]).round(6)
    array([-0.5 ,  0.25,  1.5 ])
    """

@overload
def transform(
    model: Function,
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    l: Numbers | None = None,
    degree: Numbers | None = None,
    weights: Literal["xi", "optimal"] | None = None,
    y: Numbers | None = None,
    r: Numbers | None = None,
    radius: Numbers | None = None,
    pairs: bool | None = None,
    points: Whole | None = None,
    digits: Whole | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"]
    | str
    | Iterable[Literal["gaussian", "sphere", "ball", "hypercube"] | str]
    | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.TransformTableSweep: ...
@overload
def evaluate(
    model: Function,
    *,
    at: Numbers | Iterable[Iterable[Number]] | None = None,
    d: Number | None = None,
    dimension: Number | None = None,
    r: Number | None = None,
    radius: Number | None = None,
    noise: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Evaluation:
    """How a model is read, and its values.

    The result is a gegen.results.Evaluation, with the fields below. In a sweep, each row of
    `sweep` has them.

    Parameters
    ----------
    model : Function
        the model, such as "tanh(g) + 0.5*noise"
    at : Numbers | Iterable[Iterable[Number]]
        values of the index; for several, one point after another
    d, dimension : Number
        the dimension of x
    r, radius : Number
        the value of r
    noise : Number
        the value of noise
    digits : Whole
        how many significant digits must be right (default 15)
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
    model : str
        the model, as text
    reading : str
        the same in the basic operations
    indices : int
        how many indices it has
    points : list[EvaluatedPoint]
        its values

        - at: the value of each index
        - value: the model's value; None where it is undefined

    Examples
    --------
    >>> gegen.evaluate("relu(g)^2", at=[-1, 0.5, 2]).points.value
    array([0.  , 0.25, 4.  ])
    """

@overload
def evaluate(
    model: Function,
    *,
    at: Numbers | Iterable[Iterable[Number]] | None = None,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    r: Number | None = None,
    radius: Number | None = None,
    noise: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.EvaluationSweep: ...
@overload
def align(
    model: Function,
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    group: Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"]
    | str
    | None = None,
    null: Literal["average", "independent"] | None = None,
    given: str | Iterable[str | Whole] | None = None,
    max_degree: Whole | None = None,
    digits: Whole | None = None,
    seed: Number | None = None,
    effort: float | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"] | str | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Alignment:
    """The alignment complexities over a group, irreducible by irreducible.

    The result is a gegen.results.Alignment, with the fields below. In a sweep, each row of
    `sweep` has them.

    Parameters
    ----------
    model : Function
        the model, such as "tanh(g) + 0.5*noise"
    d, dimension : Number
        the dimension of x
    group : Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"] | str
        orthogonal; on the hypercube also permutation (the default there), signed-permutation, cyclic, dihedral, translations:AxB, blocks:K or generators:[2,3,1];(1,2). A list gives a row each
    null : Literal["average", "independent"]
        what a test must tell the model from: average (default), the mean over the group; or independent, a label that is independent of x
    given : str | Iterable[str | Whole]
        what is known already: "g1, g2 + g3"
    max_degree : Whole
        the last degree shown (default 8)
    digits : Whole
        how many significant digits must be right (default 10)
    seed : Number
        the same seed gives the same result (default 0)
    effort : float
        a factor from 0.05 to 256 on the limits on work, and above 1 on the samples (default 1)
    input : Literal["gaussian", "sphere", "ball", "hypercube"] | str
        the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube (default gaussian)
    no_norm : bool
        hide the norm of x from the learner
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
    model : str
        the model, as text
    input : str
        the law of x
    norm_seen : bool
        whether the learner sees ‖x‖
    group : str
        the group
    null : str
        the null of the tests
    reads_signs : bool
        whether a model of the hypercube was read on the signs of a Gaussian
    d : int
        the dimension
    hidden : int
        how many relevant directions are not given
    samples : Value | None
        Align_m, the least √n/‖Γ‖_F
    sample_optimal : BestIrreducible
        where that is reached

        - degree: its degree
        - irreducible: its name, where it has no degree
        - search_complete: whether none beyond the search can do better
        - within_error: the degrees whose cost the errors do not tell from this one's
    runtime : Value | None
        Align_T, the least n/‖Γ‖_op
    runtime_optimal : BestIrreducible
        where that is reached
    pair_samples : Value | None
        what a test on pairs needs, with all irreducibles together
    invariant_signal : Value | None
        Γ of the trivial irreducible
    method : str | None
        how Γ was found, where the irreducibles have names
    irreps : list[Irreducible]
        a row for each irreducible

        - degree: its degree
        - name: its name, where it has no degree
        - count: 2 if the row also stands for its conjugate
        - dimension: its dimension n
        - trace: the trace of Γ
        - frobenius: ‖Γ‖_F
        - operator: ‖Γ‖_op
        - samples: √n/‖Γ‖_F
        - runtime: n/‖Γ‖_op

    Examples
    --------
    >>> gegen.align("sign(g1*g2)", d=100, max_degree=2).sample_optimal.degree
    2
    """

@overload
def align(
    model: Function,
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    group: Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"]
    | str
    | Iterable[
        Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"] | str
    ]
    | None = None,
    null: Literal["average", "independent"]
    | Iterable[Literal["average", "independent"]]
    | None = None,
    given: str | Iterable[str | Whole] | None = None,
    max_degree: Whole | None = None,
    digits: Whole | None = None,
    seed: Numbers | None = None,
    effort: float | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"]
    | str
    | Iterable[Literal["gaussian", "sphere", "ball", "hypercube"] | str]
    | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.AlignmentSweep: ...
@overload
def leap(
    model: Function,
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    group: Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"]
    | str
    | None = None,
    null: Literal["average", "independent"] | None = None,
    digits: Whole | None = None,
    seed: Number | None = None,
    effort: float | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"] | str | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Leap:
    """The steps by which several directions are found, and the hardest of them.

    The result is a gegen.results.Leap, with the fields below. In a sweep, each row of
    `sweep` has them.

    Parameters
    ----------
    model : Function
        the model, such as "tanh(g) + 0.5*noise"
    d, dimension : Number
        the dimension of x
    group : Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"] | str
        orthogonal; on the hypercube also permutation (the default there), signed-permutation, cyclic, dihedral, translations:AxB, blocks:K or generators:[2,3,1];(1,2). A list gives a row each
    null : Literal["average", "independent"]
        what a test must tell the model from: average (default), the mean over the group; or independent, a label that is independent of x
    digits : Whole
        how many significant digits must be right (default 10)
    seed : Number
        the same seed gives the same result (default 0)
    effort : float
        a factor from 0.05 to 256 on the limits on work, and above 1 on the samples (default 1)
    input : Literal["gaussian", "sphere", "ball", "hypercube"] | str
        the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube (default gaussian)
    no_norm : bool
        hide the norm of x from the learner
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
    model : str
        the model, as text
    input : str
        the law of x
    norm_seen : bool
        whether the learner sees ‖x‖
    group : str
        the group
    null : str
        the null of the tests
    reads_signs : bool
        whether a model of the hypercube was read on the signs of a Gaussian
    d : int | None
        the dimension
    directions : int
        how many the label depends on
    generative_leap : int | None
        Under rotations, the largest order of a step
    generative_leap_proof : LeapProof | None
        how far that is proved

        - grade: certified if it is proved
        - reason: the proof, or what is missing from one
        - is_bound: whether the leap may be lower
    information_leap : int | None
        Under rotations, the same for correlations with the label
    information_leap_proof : LeapProof | None
        how far that is proved
    sq_leap : int | None
        On the hypercube, the leap of statistical queries
    sq_leap_proof : LeapProof | None
        how far that is proved
    csq_leap : int | None
        On the hypercube, the leap of correlational queries
    csq_leap_proof : LeapProof | None
        how far that is proved
    sq_cover : int | None
        On the hypercube, the exponent of queries that do not adapt
    csq_cover : int | None
        On the hypercube, the same for correlational ones
    sample_exponent : float | None
        the power of d in the samples of the hardest step
    sample_exponent_grade : str | None
        its grade
    runtime_exponent : float | None
        the power of d in the time of the hardest step
    runtime_exponent_grade : str | None
        its grade
    samples : Value | None
        the samples of the hardest step, at this d
    runtime : Value | None
        the time of the hardest step, at this d
    samples_is_bound : bool
        whether a degree that was not reached may need fewer samples
    runtime_is_bound : bool
        whether such a degree may need less time
    pair_samples : Value | None
        On the hypercube, the same for a test on pairs
    sample_chain : list[LeapStep]
        the steps of the fewest samples

        - cost: the alignment complexity before it, at this d
        - cost_is_bound: whether a degree that was not reached may cost less
        - directions: how many it finds
        - basis: the new coordinates, counted from 1, or orthonormal new directions
        - known: If the irreducibles have no degrees, the coordinates before it, in place of the rest
        - order: its order
        - degree: its harmonic degree
        - exponent: the power of d in its cost
        - is_bound: whether its order and exponent may be lower
        - threshold: at order 2, the m/d of the spectral method
        - threshold_assumes: what that takes as known
    runtime_chain : list[LeapStep]
        the steps of the least time
    sample_chain_at_d : list[LeapStep]
        the steps of the fewest samples at this d, if they are others
    runtime_chain_at_d : list[LeapStep]
        the same for time
    information_chain : list[LeapStep]
        Under rotations, the steps of correlations
    sq_chain : list[LeapStep]
        On the hypercube, the steps of statistical queries
    csq_chain : list[LeapStep]
        On the hypercube, the steps of correlational queries
    pair_chain : list[LeapStep]
        If the irreducibles have no degrees, the steps of tests on pairs

    Examples
    --------
    >>> result = gegen.leap("x1 + x1*x2*x3", input="hypercube")
    >>> result.sq_leap, result.sq_chain.directions
    (2, array([1, 2]))
    """

@overload
def leap(
    model: Function,
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    group: Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"]
    | str
    | Iterable[
        Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"] | str
    ]
    | None = None,
    null: Literal["average", "independent"]
    | Iterable[Literal["average", "independent"]]
    | None = None,
    digits: Whole | None = None,
    seed: Numbers | None = None,
    effort: float | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"]
    | str
    | Iterable[Literal["gaussian", "sphere", "ball", "hypercube"] | str]
    | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.LeapSweep: ...
@overload
def lowdegree(
    model: Function,
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    degree: Number,
    m: Number | None = None,
    samples: Number | None = None,
    k: Number | None = None,
    sparsity: Number | None = None,
    null: Literal["average", "independent"] | None = None,
    group: Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"]
    | str
    | None = None,
    input_degree: Number | None = None,
    digits: Whole | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"] | str | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.LowDegree:
    """The least samples at which a low-degree test can detect, with its constant.

    The result is a gegen.results.LowDegree, with the fields below. In a sweep, each row of
    `sweep` has them.

    Parameters
    ----------
    model : Function
        the model, such as "tanh(g) + 0.5*noise"
    d, dimension : Number
        the dimension of x
    degree : Number
        a test is a sum of functions of at most this many samples each
    m, samples : Number
        also give the χ² of this many samples
    k, sparsity : Number
        the direction has k entries ±1/√k
    null : Literal["average", "independent"]
        what a test must tell the model from: average (default), the mean over the group; or independent, a label that is independent of x
    group : Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"] | str
        orthogonal; on the hypercube also permutation (the default there), signed-permutation, cyclic, dihedral, translations:AxB, blocks:K or generators:[2,3,1];(1,2). A list gives a row each
    input_degree : Number
        only the tests that also have at most this degree in each input
    digits : Whole
        how many significant digits must be right (default 10)
    input : Literal["gaussian", "sphere", "ball", "hypercube"] | str
        the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube (default gaussian)
    no_norm : bool
        hide the norm of x from the learner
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
    model : str
        the model, as text
    input : str
        the law of x
    norm_seen : bool
        whether the learner sees ‖x‖
    degree : int
        the sample-wise degree t
    least_samples : int | None
        the least m with χ² ≥ 1, if the errors leave one integer
    samples : Value | None
        the same at any size
    samples_bounds : Bounds
        its range

        - at_least: a lower bound
        - at_most: an upper bound, if one is known
        - infinite: whether the number is proved infinite
    d : int
        the dimension
    k : int | None
        the sparsity of the direction
    m : int | None
        the samples that were given
    group : str
        the group that hides the direction
    null : str
        the null of the tests
    input_degree : int | None
        the limit on the degree in each input
    chi2 : Value | None
        With m, the χ² that tests of this degree see
    chi2_bounds : Bounds
        With m, its range
    pair_samples : Value | None
        (E K²)^(−1/2), what a test on pairs needs
    pair_samples_bounds : Bounds
        its range
    spectrum_degree : int | None
        the last degree of the spectrum that was computed
    degrees : list[SampleWiseDegree]
        a row for each sample-wise degree

        - degree: the sample-wise degree t
        - least_samples: the least m with χ² ≥ 1, if the errors leave one integer
        - samples: the same at any size
        - samples_bounds: its range
        - moment: E K^t
        - moment_bounds: its range
        - chi2: With m, χ²(m, t)
        - chi2_bounds: With m, its range

    Examples
    --------
    >>> gegen.lowdegree("sign(g)", d=100, degree=4).least_samples
    20
    """

@overload
def lowdegree(
    model: Function,
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    degree: Numbers,
    m: Numbers | None = None,
    samples: Numbers | None = None,
    k: Numbers | None = None,
    sparsity: Numbers | None = None,
    null: Literal["average", "independent"]
    | Iterable[Literal["average", "independent"]]
    | None = None,
    group: Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"]
    | str
    | Iterable[
        Literal["orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"] | str
    ]
    | None = None,
    input_degree: Numbers | None = None,
    digits: Whole | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"]
    | str
    | Iterable[Literal["gaussian", "sphere", "ball", "hypercube"] | str]
    | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.LowDegreeSweep: ...
@overload
def planted(
    kind: Literal["wigner", "wishart", "tensor", "submatrix", "clique", "subgraph"],
    *,
    d: Number | None = None,
    dimension: Number | None = None,
    degree: Number,
    strength: Number | None = None,
    k: Number | None = None,
    m: Number | None = None,
    order: Number | None = None,
    symmetric: bool | None = None,
    p: Number | None = None,
    q: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Planted:
    """Low-degree norms and thresholds of spiked matrices and tensors, and of planted sets.

    The result is a gegen.results.Planted, with the fields below. In a sweep, each row of
    `sweep` has them.

    Parameters
    ----------
    kind : Literal["wigner", "wishart", "tensor", "submatrix", "clique", "subgraph"]
        wigner, wishart, tensor, submatrix, clique or subgraph
    d, dimension : Number
        n: the length of the spike, or the number of rows or vertices
    degree : Number
        the last degree of the polynomials, in total over the entries of the data
    strength : Number
        λ, or β for wishart; a formula may use d or n, k and m
    k : Number
        the size of the planted set, or the entries of a sparse spike (sparse PCA)
    m : Number
        wishart: the number of samples
    order : Number
        tensor: its number of indices
    symmetric : bool
        submatrix: the planted rows and columns are the same set
    p : Number
        subgraph: the chance of an edge within the planted set
    q : Number
        subgraph, clique: the chance of any other edge; for a clique 1/2 by default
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
    degree : int
        the last degree of the polynomials
    chi2 : Value | None
        χ² = ‖L‖² − 1, up to this degree
    norm2 : Value | None
        ‖L‖², up to this degree
    critical_strength : Value | None
        the λ, β or p at which χ² reaches 1
    critical_gap : Value | None
        that p − q
    least_samples : Value | None
        the least m, at the given β
    least_k : Value | None
        the least planted set of a graph
    kind : str
        the model
    setup : AnyRecord
        its data, prior and null, in words
    d : int
        the size n
    k : int | None
        the size of the planted set, or the sparsity
    m : int | None
        the samples of wishart
    order : int | None
        the order of a tensor
    symmetric : bool | None
        whether a submatrix has the same rows and columns
    q : str | None
        the chance of an edge outside the planted set
    strength : Value | None
        λ, β or p, as it was evaluated
    degrees : list[PlantedDegree]
        a row for each degree

        - degree: the last degree of the polynomials
        - chi2: χ² = ‖L‖² − 1, up to this degree
        - norm2: ‖L‖², up to this degree
        - critical_strength: the λ, β or p at which χ² reaches 1
        - critical_gap: that p − q
        - least_samples: the least m, at the given β
        - least_k: the least planted set of a graph
    growth : list[PlantedGrowth]
        how the thresholds grow

        - of: the threshold's field
        - order: its order in the sizes and the degree D
        - least_of: the products of which it is the least
        - regime: what is assumed
        - omits_logarithms: whether the last product leaves out powers of log n
        - proved: whether it is proved
    group : str | None
        the group of the irreducibles
    samples : Value | None
        Align_m, which is no lower bound
    runtime : Value | None
        Align_T
    trivial : PlantedIrreducible | None
        the signal of invariant tests

        - name: its name
        - index: the same as numbers
        - dimension: its dimension
        - unit_gamma: Γ over the signal
        - gamma: Γ
        - samples: √dimension/Γ
        - runtime: dimension/Γ
    irreps : list[PlantedIrreducible]
        the other irreducibles with signal

    Examples
    --------
    >>> print(gegen.planted("clique", d=10**6, degree=10).least_k)
    630
    """

@overload
def planted(
    kind: Literal["wigner", "wishart", "tensor", "submatrix", "clique", "subgraph"],
    *,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    degree: Numbers,
    strength: Numbers | None = None,
    k: Numbers | None = None,
    m: Numbers | None = None,
    order: Numbers | None = None,
    symmetric: bool | None = None,
    p: Numbers | None = None,
    q: Numbers | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.PlantedSweep: ...
@overload
def curve(
    algorithm: Literal["spectral", "sgd", "kernel", "amp", "bayes"],
    model: Function,
    *,
    l: Number | None = None,
    degree: Number | None = None,
    transform: Literal["optimal", "xi"] | Function | None = None,
    activation: Function | None = None,
    rate: Number | None = None,
    start: Literal["random"] | Number | None = None,
    loss: Literal["correlation", "squared"] | None = None,
    raw_x: bool | None = None,
    kernel: Literal["ntk", "random-features", "rf", "nngp"] | Function | None = None,
    ridge: Number | None = None,
    prior: Literal["gaussian", "rademacher"] | str | None = None,
    d: Number | None = None,
    dimension: Number | None = None,
    alpha: Numbers | None = None,
    m: Numbers | None = None,
    samples: Numbers | None = None,
    overlap: Number | None = None,
    overlap2: Number | None = None,
    digits: Whole | None = None,
    effort: float | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"] | str | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Curve:
    """Learning curves with sharp constants.

    The result is a gegen.results.Curve, with the fields below. In a sweep, each row of
    `sweep` has them.

    Parameters
    ----------
    algorithm : Literal["spectral", "sgd", "kernel", "amp", "bayes"]
        spectral, sgd, kernel, amp or bayes
    model : Function
        the model, such as "tanh(g) + 0.5*noise"
    l, degree : Number
        the harmonic degree; for smoothing or partial-trace, the Hermite order
    transform : Literal["optimal", "xi"] | Function
        the weights: optimal, xi, or an expression in y and r (default optimal)
    activation : Function
        sgd, kernel: an expression in g, in place of the polynomial of that degree, or of a kernel's ReLU
    rate : Number
        sgd, smoothing: the step size: a number, or an expression in d such as 0.05/d
    start : Literal["random"] | Number
        sgd, smoothing: the first overlap, or random
    loss : Literal["correlation", "squared"]
        sgd: correlation, which is the default, or squared
    raw_x : bool
        spectral: run on x, and not on x/‖x‖
    kernel : Literal["ntk", "random-features", "rf", "nngp"] | Function
        kernel: an expression in t = ⟨x,x′⟩/d, or ntk (the default) or random-features
    ridge : Number
        kernel: what is added to the kernel matrix's diagonal; 0.001 by default
    prior : Literal["gaussian", "rademacher"] | str
        amp, bayes: the law of the weights: gaussian (the default), rademacher or sparse:RHO
    d, dimension : Number
        the dimension of x
    alpha : Numbers
        values of m/d: a list or a range
    m, samples : Numbers
        values of m, in place of alpha=
    overlap : Number
        also give the samples needed for this overlap
    overlap2 : Number
        the same for a squared overlap
    digits : Whole
        how many significant digits must be right (default 6)
    effort : float
        a factor from 0.05 to 256 on the limits on work, and above 1 on the samples (default 1)
    input : Literal["gaussian", "sphere", "ball", "hypercube"] | str
        the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube (default gaussian)
    no_norm : bool
        hide the norm of x from the learner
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
    model : str
        the model, as text
    input : str
        the law of x
    norm_seen : bool
        whether the learner sees ‖x‖
    algorithm : str
        the algorithm
    d : int | None
        the dimension; None in the limit
    points : list[CurvePoint]
        the curve

        - alpha: m/d
        - overlap2: the squared overlap; a kernel has one only with a target
        - m: With d, the samples
        - mse: For kernel, amp and bayes, the squared error on a fresh label
        - misclassification: For amp and bayes on classes, the rate of errors
        - overlaps: For amp and bayes on several indices, the eigenvalues of the overlap
        - failure: From a random start, the chance that the target is not met yet
    threshold : Value | None
        But for kernel, the α at which the overlap leaves 0
    transitions : list[Transition]
        each α at which the overlap leaves 0 or returns to it

        - alpha: m/d
        - overlap: appears or vanishes
    weights : str
        the weights, in words
    setup : AnyRecord
        what was assumed, in words
    warning : str | None
        how far the curve holds
    target_overlap2 : float
        With a target, its squared overlap
    alpha_needed : Value | None
        With a target, the α that reaches it
    samples_needed : Value | None
        With a target and d, the samples that reach it
    degree : int | None
        For spectral, its harmonic degree
    activation : str
        For sgd, the activation
    rate : float | None
        For sgd, the step size; in the limit, times d
    start : float | str
        For sgd, the first overlap, or random
    largest_rate : Value | None
        For sgd, the largest rate that reaches the target
    final_overlap : Value | None
        For sgd, the overlap at which the drift ends
    heavy_steps : bool
        For sgd, whether the steps have heavy tails, so that the curve is a poor guide
    drift : list[Drift]
        For sgd, the mean change of the overlap in a step

        - overlap: the overlap before the step
        - drift: its mean change; in the limit, for each unit of α
    best_rate : Value | None
        From a random start, the rate of the least median hitting time
    hitting_time : Value | None
        From a random start, the median of the samples until the target is met
    hitting_q10 : Value | None
        From a random start, their 10% quantile
    hitting_q90 : Value | None
        From a random start, their 90% quantile
    ridge : float | None
        For kernel, the ridge
    target_mse : Value | None
        For kernel with a target, the error that this overlap leaves
    degrees : list[KernelDegree]
        For kernel, its eigenvalues and the label's energy

        - degree: the harmonic degree
        - dimension: the number of its harmonics
        - eigenvalue: the kernel's eigenvalue
        - energy: the label's part at this degree
    thresholds : Thresholds
        For amp and bayes, the thresholds in α

        - spinodal: from here a better state than AMP's exists
        - information: from here that state is the best
        - algorithmic: from here AMP finds it
        - weak_information: from here the best estimate has an overlap
        - weak: from here AMP has one
        - exact_information: from here some estimate is exact
        - exact_amp: from here AMP is exact
    threshold_samples : Thresholds
        For amp and bayes with d, the same in samples
    thresholds_are_complete : bool
        For amp and bayes, whether None there always means never
    hard_phases : list[HardPhase]
        For amp and bayes, where the best overlap is above AMP's

        - spinodal: from here a better state than AMP's exists
        - information: from here that state is the best
        - algorithmic: from here AMP finds it
        - recovery: exact or partial, for the better state
    onsets : list[Onset]
        For amp and bayes, where AMP finds directions

        - alpha: m/d
        - directions: how many more are found

    Examples
    --------
    >>> result = gegen.curve("spectral", "abs(g) + 0.3*noise", alpha=[1, 2, 4])
    >>> result.points.overlap2.round(3)
    array([0.163, 0.523, 0.83 ])
    >>> sweep = gegen.curve("spectral", "abs(g) + s*noise", alpha=2, set={"s": [0, 1]})
    >>> sweep.sweep.threshold.round(3)
    array([0.5  , 1.762])
    """

@overload
def curve(
    algorithm: Literal["spectral", "sgd", "kernel", "amp", "bayes"],
    model: Function,
    *,
    l: Numbers | None = None,
    degree: Numbers | None = None,
    transform: Literal["optimal", "xi"]
    | Function
    | Iterable[Literal["optimal", "xi"] | Function]
    | None = None,
    activation: Function | Iterable[Function] | None = None,
    rate: Numbers | None = None,
    start: Literal["random"] | Number | Iterable[Literal["random"] | Number] | None = None,
    loss: Literal["correlation", "squared"]
    | Iterable[Literal["correlation", "squared"]]
    | None = None,
    raw_x: bool | None = None,
    kernel: Literal["ntk", "random-features", "rf", "nngp"]
    | Function
    | Iterable[Literal["ntk", "random-features", "rf", "nngp"] | Function]
    | None = None,
    ridge: Numbers | None = None,
    prior: Literal["gaussian", "rademacher"]
    | str
    | Iterable[Literal["gaussian", "rademacher"] | str]
    | None = None,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    alpha: Numbers | None = None,
    m: Numbers | None = None,
    samples: Numbers | None = None,
    overlap: Numbers | None = None,
    overlap2: Numbers | None = None,
    digits: Whole | None = None,
    effort: float | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"]
    | str
    | Iterable[Literal["gaussian", "sphere", "ball", "hypercube"] | str]
    | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.CurveSweep: ...
@overload
def simulate(
    algorithm: Literal[
        "spectral",
        "unfolding",
        "sgd",
        "smoothing",
        "partial-trace",
        "sequential",
        "detection",
        "kernel",
        "amp",
        "spectrum",
    ],
    model: Function,
    *,
    l: Number | None = None,
    degree: Number | None = None,
    transform: Literal["optimal", "xi"] | Function | None = None,
    activation: Function | None = None,
    rate: Number | None = None,
    start: Literal["random"] | Number | None = None,
    loss: Literal["correlation", "squared"] | None = None,
    raw_x: bool | None = None,
    kernel: Literal["ntk", "random-features", "rf", "nngp"] | Function | None = None,
    ridge: Number | None = None,
    prior: Literal["gaussian", "rademacher"] | str | None = None,
    seed: Number | None = None,
    threads: Whole | None = None,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    m: Numbers | None = None,
    samples: Numbers | None = None,
    alpha: Numbers | None = None,
    trials: Whole | None = None,
    first_trial: Whole | None = None,
    full: bool | None = None,
    boost: Number | None = None,
    boost_degree: Number | None = None,
    level: Number | None = None,
    find_m: bool | None = None,
    max_degree: Whole | None = None,
    out: Path | None = None,
    resume: bool | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"] | str | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Number] | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Simulation:
    """Run an algorithm on sampled data.

    The result is a gegen.results.Simulation, with the fields below. In a sweep, each row of
    `sweep` has them.

    Parameters
    ----------
    algorithm : Literal["spectral", "unfolding", "sgd", "smoothing", "partial-trace", "sequential", "detection", "kernel", "amp", "spectrum"]
        spectral, unfolding, sgd, smoothing, partial-trace, sequential, detection, kernel, amp or spectrum
    model : Function
        the model, such as "tanh(g) + 0.5*noise"
    l, degree : Number
        the harmonic degree; for smoothing or partial-trace, the Hermite order
    transform : Literal["optimal", "xi"] | Function
        the weights: optimal, xi, or an expression in y and r (default optimal)
    activation : Function
        sgd, kernel: an expression in g, in place of the polynomial of that degree, or of a kernel's ReLU
    rate : Number
        sgd, smoothing: the step size: a number, or an expression in d such as 0.05/d
    start : Literal["random"] | Number
        sgd, smoothing: the first overlap, or random
    loss : Literal["correlation", "squared"]
        sgd: correlation, which is the default, or squared
    raw_x : bool
        spectral: run on x, and not on x/‖x‖
    kernel : Literal["ntk", "random-features", "rf", "nngp"] | Function
        kernel: an expression in t = ⟨x,x′⟩/d, or ntk (the default) or random-features
    ridge : Number
        kernel: what is added to the kernel matrix's diagonal; 0.001 by default
    prior : Literal["gaussian", "rademacher"] | str
        amp, bayes: the law of the weights: gaussian (the default), rademacher or sparse:RHO
    seed : Number
        the same seed gives the same result (default 0)
    threads : Whole
        how many threads to use; 0 is all (default 0)
    d, dimension : Numbers
        the dimensions: a list or a range
    m, samples : Numbers
        the numbers of samples: a list or a range
    alpha : Numbers
        values of m/d, in place of m=
    trials : Whole
        the independent runs at each point (default 16)
    first_trial : Whole
        the number of the first, to split a run among machines (default 0)
    full : bool
        sgd, smoothing: run in R^d, not as the chain of the overlap
    boost : Number
        follow the estimate with this many tensor power steps
    boost_degree : Number
        their degree
    level : Number
        the overlap of the hitting time (default 0.5)
    find_m : bool
        search for the m at which the overlap crosses the level, up to m=
    max_degree : Whole
        spectrum: the last degree (default 4)
    out : Path
        append each finished trial to this CSV file
    resume : bool
        go on with that file
    input : Literal["gaussian", "sphere", "ball", "hypercube"] | str
        the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube (default gaussian)
    no_norm : bool
        hide the norm of x from the learner
    set : str | Mapping[Any, Number]
        the parameters of the formulas, as in {"sigma": 0.5}. A list gives a row each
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
    model : str
        the model, as text
    input : str
        the law of x
    norm_seen : bool
        whether the learner sees ‖x‖
    algorithm : str
        the algorithm
    trials : int
        the runs at each point
    seed : int
        the seed
    points : list[SimulatedPoint]
        a row for each d and m

        - d: the dimension
        - m: the samples
        - trials: the runs that finished
        - overlap2: the mean squared overlap
        - q10: its 10% quantile
        - median: its median
        - q90: its 90% quantile
        - reached: how many runs reached the level
        - hitting_time: the median of the samples until then
        - hitting_q10: their 10% quantile
        - hitting_q90: their 90% quantile
        - mse: For kernel, the squared error on fresh labels, in place of the overlap
        - training_mse: For kernel, that on the training labels
        - signal_to_noise: For detection, that of the statistic, in place of the overlap
        - null_mean: For detection, its mean under the null
        - null_variance: For detection, its variance under the null
    settings : list[Settings]
        the options as they were completed, at each d

        - d: the dimension
        - degree: the degree
        - rate: the step size
        - start: the first overlap
        - boost: the tensor power steps
        - boost_degree: their degree
    setup : AnyRecord
        what was assumed, in words
    level : float
        With hitting times, their overlap
    exponent : Value | None
        With find_m at several d, the power of d in the median
    degrees : list[SampledDegree]
        For spectrum, a row for each degree, in place of points

        - degree: the degree
        - xi_norm2: the signal ‖ξ‖²
        - xi_norm2_bias: the part of its error that more trials do not lessen
        - mu: μ_k
        - lambda2: λ_k²
        - lambda2_bias: the part of its error that more trials do not lessen
    d : int
        For spectrum, the dimension
    m : int
        For spectrum, the samples of a trial

    Examples
    --------
    >>> points = gegen.simulate("spectral", "abs(g)", d=50, alpha=[2, 8], trials=32).points
    >>> points.m, points.overlap2.round(1)
    (array([100, 400]), array([0.7, 1. ]))
    """

@overload
def simulate(
    algorithm: Literal[
        "spectral",
        "unfolding",
        "sgd",
        "smoothing",
        "partial-trace",
        "sequential",
        "detection",
        "kernel",
        "amp",
        "spectrum",
    ],
    model: Function,
    *,
    l: Numbers | None = None,
    degree: Numbers | None = None,
    transform: Literal["optimal", "xi"]
    | Function
    | Iterable[Literal["optimal", "xi"] | Function]
    | None = None,
    activation: Function | Iterable[Function] | None = None,
    rate: Numbers | None = None,
    start: Literal["random"] | Number | Iterable[Literal["random"] | Number] | None = None,
    loss: Literal["correlation", "squared"]
    | Iterable[Literal["correlation", "squared"]]
    | None = None,
    raw_x: bool | None = None,
    kernel: Literal["ntk", "random-features", "rf", "nngp"]
    | Function
    | Iterable[Literal["ntk", "random-features", "rf", "nngp"] | Function]
    | None = None,
    ridge: Numbers | None = None,
    prior: Literal["gaussian", "rademacher"]
    | str
    | Iterable[Literal["gaussian", "rademacher"] | str]
    | None = None,
    seed: Numbers | None = None,
    threads: Whole | None = None,
    d: Numbers | None = None,
    dimension: Numbers | None = None,
    m: Numbers | None = None,
    samples: Numbers | None = None,
    alpha: Numbers | None = None,
    trials: Whole | None = None,
    first_trial: Whole | None = None,
    full: bool | None = None,
    boost: Numbers | None = None,
    boost_degree: Numbers | None = None,
    level: Numbers | None = None,
    find_m: bool | None = None,
    max_degree: Whole | None = None,
    out: Path | None = None,
    resume: bool | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"]
    | str
    | Iterable[Literal["gaussian", "sphere", "ball", "hypercube"] | str]
    | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.SimulationSweep: ...
@overload
def verify(
    file: Runs | None = None,
    *,
    model: Function | None = None,
    l: Number | None = None,
    degree: Number | None = None,
    transform: Literal["optimal", "xi"] | Function | None = None,
    activation: Function | None = None,
    rate: Number | None = None,
    start: Literal["random"] | Number | None = None,
    loss: Literal["correlation", "squared"] | None = None,
    raw_x: bool | None = None,
    kernel: Literal["ntk", "random-features", "rf", "nngp"] | Function | None = None,
    ridge: Number | None = None,
    prior: Literal["gaussian", "rademacher"] | str | None = None,
    seed: Number | None = None,
    threads: Whole | None = None,
    algorithm: Literal[
        "spectral",
        "unfolding",
        "sgd",
        "smoothing",
        "partial-trace",
        "sequential",
        "detection",
        "kernel",
        "amp",
    ]
    | None = None,
    boost: Number | None = None,
    boost_degree: Number | None = None,
    columns: Pairs | None = None,
    where: Pairs | None = None,
    d: Number | None = None,
    dimension: Number | None = None,
    runs: Number | None = None,
    shared_data: Literal["yes", "no"] | bool | None = None,
    fit: str | None = None,
    verdict_only: bool | None = None,
    effort: float | None = None,
    strict: bool | None = None,
    level: Literal["quick", "full"] | None = None,
    only: Literal[
        "spectra",
        "detection",
        "curves",
        "escapes",
        "kernels",
        "amp",
        "slopes",
        "multi-index",
        "groups",
        "deepsets",
        "planted",
    ]
    | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"] | str | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Number] | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
) -> results.Verification:
    """Check your simulations against gegen's, or its theory against its own.

    The file may also be an .npz, a dict of arrays, a list of dicts, a structured array or a
    pandas DataFrame. Messages then count its rows from 0.

    The result is a gegen.results.Verification, with the fields below. In a sweep, each row
    of `sweep` has them.

    Parameters
    ----------
    file : Runs
        a table with the columns d, m or alpha, and overlap or overlap2
    model : Function
        the model, such as "tanh(g) + 0.5*noise"
    l, degree : Number
        the harmonic degree; for smoothing or partial-trace, the Hermite order
    transform : Literal["optimal", "xi"] | Function
        the weights: optimal, xi, or an expression in y and r (default optimal)
    activation : Function
        sgd, kernel: an expression in g, in place of the polynomial of that degree, or of a kernel's ReLU
    rate : Number
        sgd, smoothing: the step size: a number, or an expression in d such as 0.05/d
    start : Literal["random"] | Number
        sgd, smoothing: the first overlap, or random
    loss : Literal["correlation", "squared"]
        sgd: correlation, which is the default, or squared
    raw_x : bool
        spectral: run on x, and not on x/‖x‖
    kernel : Literal["ntk", "random-features", "rf", "nngp"] | Function
        kernel: an expression in t = ⟨x,x′⟩/d, or ntk (the default) or random-features
    ridge : Number
        kernel: what is added to the kernel matrix's diagonal; 0.001 by default
    prior : Literal["gaussian", "rademacher"] | str
        amp, bayes: the law of the weights: gaussian (the default), rademacher or sparse:RHO
    seed : Number
        the same seed gives the same result (default 0)
    threads : Whole
        how many threads to use; 0 is all (default 0)
    algorithm : Literal["spectral", "unfolding", "sgd", "smoothing", "partial-trace", "sequential", "detection", "kernel", "amp"]
        what made the runs: spectral, unfolding, sgd, smoothing, partial-trace, sequential, detection, kernel or amp
    boost : Number
        follow the estimate with this many tensor power steps
    boost_degree : Number
        their degree
    columns : Pairs
        the data's name for each role, as in {"m": "n_train", "overlap": "cos"}
    where : Pairs
        read only these rows, as in {"method": "spectral", "noise": 0.3}
    d, dimension : Number
        d, for a file that has no such column
    runs : Number
        the runs behind each mean, for a file that does not say
    shared_data : Literal["yes", "no"] | bool
        yes if a run is followed through several m, or no; by default judged from the runs
    fit : str
        find a parameter of the formulas, or m, rate, noise, start, ridge or density
    verdict_only : bool
        do not seek the cause of a failure
    effort : float
        a factor, from 0.001 to 256, on how much is simulated (default 1)
    strict : bool
        give the status 1 to an inconclusive verdict too
    level : Literal["quick", "full"]
        the built-in checks: quick or full (default quick)
    only : Literal["spectra", "detection", "curves", "escapes", "kernels", "amp", "slopes", "multi-index", "groups", "deepsets", "planted"]
        one suite of them
    input : Literal["gaussian", "sphere", "ball", "hypercube"] | str
        the law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube (default gaussian)
    no_norm : bool
        hide the norm of x from the learner
    set : str | Mapping[Any, Number]
        the parameters of the formulas, as in {"sigma": 0.5}. A list gives a row each
    timeout : float
        stop after this many seconds, with what was reached
    explain : bool
        also say how each integral was computed

    Returns
    -------
    notes : list[str]
        why something is None, unproved or short of digits
    model : str
        the model, as text
    input : str
        the law of x
    norm_seen : bool
        whether the learner sees ‖x‖
    verdict : str
        pass, fail or inconclusive
    false_alarm_rate : float
        the chance of a failure if all is right
    passed : int
        how many tests passed
    failed : int
        how many failed
    inconclusive : int
        how many were inconclusive
    checks : list[Check]
        Without a file, the built-in checks, in place of the model and all below

        - subject: the case
        - quantity: what is compared
        - predicted: by the theory
        - simulated: by the simulator
        - z: their difference, in standard errors
        - allowance: what is allowed for finite size
        - band: the largest difference that passes
        - verdict: pass, fail or inconclusive
        - rival: what the nearest competing claim predicts
        - rival_claim: that claim
    reason : str
        the reason for the verdict
    warnings : list[str]
        what qualifies it
    informative : bool
        False if it is inconclusive
    algorithm : str
        what made the runs
    setup : AnyRecord
        what the runs were taken to be, in words
    runs : int
        how many were read
    columns : AnyRecord
        the column that was read for each role
    points : list[JudgedPoint]
        a row for each d and m

        - d: the dimension
        - m: the samples
        - runs: how many runs were given
        - overlap2: their mean squared overlap
        - mse: For kernel, their mean error in its place
        - statistic: For detection, their mean statistic in its place
        - predicted: the same by the theory's curve
        - simulated: the same in the claimed experiment
        - simulated_runs: how many runs were simulated
        - corrected_from: the smaller d that stood in, if this one was too dear
        - z: the difference of the means, in standard errors
        - allowance: what is allowed for finite size
        - band: the largest difference that passes
        - spread: the deviation of the runs over that of the simulated
        - verdict: pass, fail or inconclusive
        - first_m: For a range, its first m
        - last_m: For a range, its last m
    ranges : list[JudgedPoint]
        what was tested, where a d has too many points to test each
    pooled : list[PooledTest]
        the tests of several points together

        - subject: the points
        - aspect: mean, spread, ranks or pattern
        - z: the difference, in standard errors
        - chance: a bound on the chance that right runs differ as much
        - verdict: pass, fail or inconclusive
    exponent : Check | None
        the slope in d of the samples that reach a level
    excludes : Exclusion | None
        how far the truth may still be from the claim

        - shift: the shift of the mean over all tested runs
        - shift_at_a_point: that of the mean at any tested point
        - stray_share: the share of runs that may end far from the others
    suspects : list[Suspect]
        the causes of a failure that were tried

        - kind: the kind of cause, or the fitted name
        - words: the cause
        - fits: whether the runs pass under it; None if it was too dear to try
        - value: For a factor or a parameter, its value
        - low: With a value, the lower end of its 99% interval
        - high: With a value, the upper end
        - points: With a value, how many points were fitted
    fit : Suspect | None
        the fitted parameter

    Examples
    --------
    >>> runs = {"d": 20, "m": 200, "overlap2": [0.05, 0.1, 0.02, 0.07, 0.01, 0.04, 0.2, 0.03]}
    >>> gegen.verify(runs, model="abs(g)", algorithm="spectral", verdict_only=True).verdict
    'fail'
    """

@overload
def verify(
    file: Runs | None = None,
    *,
    model: Function | None = None,
    l: Numbers | None = None,
    degree: Numbers | None = None,
    transform: Literal["optimal", "xi"]
    | Function
    | Iterable[Literal["optimal", "xi"] | Function]
    | None = None,
    activation: Function | Iterable[Function] | None = None,
    rate: Numbers | None = None,
    start: Literal["random"] | Number | Iterable[Literal["random"] | Number] | None = None,
    loss: Literal["correlation", "squared"]
    | Iterable[Literal["correlation", "squared"]]
    | None = None,
    raw_x: bool | None = None,
    kernel: Literal["ntk", "random-features", "rf", "nngp"]
    | Function
    | Iterable[Literal["ntk", "random-features", "rf", "nngp"] | Function]
    | None = None,
    ridge: Numbers | None = None,
    prior: Literal["gaussian", "rademacher"]
    | str
    | Iterable[Literal["gaussian", "rademacher"] | str]
    | None = None,
    seed: Numbers | None = None,
    threads: Whole | None = None,
    algorithm: Literal[
        "spectral",
        "unfolding",
        "sgd",
        "smoothing",
        "partial-trace",
        "sequential",
        "detection",
        "kernel",
        "amp",
    ]
    | None = None,
    boost: Numbers | None = None,
    boost_degree: Numbers | None = None,
    columns: Pairs | None = None,
    where: Pairs | None = None,
    d: Number | None = None,
    dimension: Number | None = None,
    runs: Number | None = None,
    shared_data: Literal["yes", "no"] | bool | None = None,
    fit: str | None = None,
    verdict_only: bool | None = None,
    effort: float | None = None,
    strict: bool | None = None,
    level: Literal["quick", "full"] | None = None,
    only: Literal[
        "spectra",
        "detection",
        "curves",
        "escapes",
        "kernels",
        "amp",
        "slopes",
        "multi-index",
        "groups",
        "deepsets",
        "planted",
    ]
    | None = None,
    input: Literal["gaussian", "sphere", "ball", "hypercube"]
    | str
    | Iterable[Literal["gaussian", "sphere", "ball", "hypercube"] | str]
    | None = None,
    no_norm: bool | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
) -> results.VerificationSweep: ...
@overload
def powersum(
    f: Function | None = None,
    g: Function | None = None,
    *,
    N: Number | None = None,
    size: Number | None = None,
    gram: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.PowerSum:
    """Exact inner products of polynomials in power sums, for every N.

    The result is a gegen.results.PowerSum, with the fields below. In a sweep, each row of
    `sweep` has them.

    Parameters
    ----------
    f : Function
        a polynomial in p1, p2, … (normalised) and t1, t2, … (traces); i is √−1
    g : Function
        another, which is conjugated (default: the same)
    N, size : Number
        the size of the unitary matrix
    gram : Number
        give the Gram matrix of all products of this weight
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
    N : int
        the size of the matrix
    f : str
        the first polynomial
    g : str
        the second
    inner_product : Value | Complex
        E f(U) conj(g(U))

        - re: the real part
        - im: the imaginary part
    large_n : Value | Complex
        the same at large N
    stable_from : int | None
        the least N from which the two are equal
    gram : list[list[int]]
        With gram, the matrix of inner products, in place of the fields above
    products : list[str]
        With gram, the product of each row
    weight : int
        With gram, their weight

    Examples
    --------
    >>> gegen.powersum("t1^3", N=2).inner_product.to_sympy()
    5
    """

@overload
def powersum(
    f: Function | None = None,
    g: Function | None = None,
    *,
    N: Numbers | None = None,
    size: Numbers | None = None,
    gram: Number | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.PowerSumSweep: ...
def table(
    spec: Path | None = None,
    *,
    all: bool | None = None,
    out: Path | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Table:
    """Sweep any command into a table: a built-in one, or your own spec.

    The result is a gegen.results.Table, with the fields below.

    Parameters
    ----------
    spec : Path
        a table's name or a .toml file; without one, the names are listed
    all : bool
        make every built-in table
    out : Path
        the folder for the Markdown pages and their plots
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
    title : str
        the table's title
    sampled : bool
        whether it holds sampled values
    columns : list[str]
        the headings
    rows : list[AnyRecord]
        the cells of each row, by heading
    tables : list[TableName]
        Without a spec, the built-in tables, in place of the fields above

        - name: what table() takes
        - title: the table's title
        - sampled: whether it holds sampled values

    Examples
    --------
    >>> "atlas" in gegen.table().tables.name
    True
    """
