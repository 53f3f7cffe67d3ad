# Written by scripts/python_stubs.py.
# ruff: noqa: E501, E741
# mypy: disable-error-code="overload-overlap"
from collections.abc import Iterable, Mapping
from typing import Any, Literal, overload

from gegen import results
from gegen._keywords import Function, Number, Numbers, Vector, Whole

@overload
def flow(
    *,
    s: Number | None = None,
    exponent: Number | None = None,
    delta: Number | None = None,
    r0: Number,
    cos0: Number | None = None,
    theta0: Number | None = None,
    v0: Number | None = None,
    epsilon: Number | None = None,
    until: Number | None = None,
    loss: Literal["correlation", "full"] | None = None,
    link: Function | None = None,
    method: Literal["both", "quadrature", "ode"] | None = None,
    points: Whole | None = None,
    digits: Whole | None = None,
    certify: bool | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.Flow:
    """The gradient flow of a DeepSets student, and its time to an accuracy.

    The result is a gegen.results.Flow, with the fields below. In a sweep, each row of
    `sweep` has them.

    Parameters
    ----------
    s, exponent : Number
        the information exponent (default: the link's)
    delta : Number
        the share of the teacher outside the student's range (default 0)
    r0 : Number
        the size of the first correlation
    cos0 : Number
        cos sθ at the start (default 0.5)
    theta0 : Number
        θ itself, on which the full loss depends
    v0 : Number
        the squared length across the teacher (default 1 − r0²)
    epsilon : Number
        stop when r and cos sθ are 1 − ε or more, and v is ε or less (default 0.01)
    until : Number
        stop at this time instead
    loss : Literal["correlation", "full"]
        correlation, the paper's L, or full, with the whole link (default correlation)
    link : Function
        the teacher's link, analytic in z (default z^3/sqrt(18) + z^4/sqrt(72) + z^5/sqrt(360))
    method : Literal["both", "quadrature", "ode"]
        both, quadrature or ode (default both)
    points : Whole
        the most points of the trajectory (default 200)
    digits : Whole
        how many significant digits must be right (default 10)
    certify : bool
        enclose the values rigorously from both sides, or else bound them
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
    s : int
        the information exponent
    loss : str
        correlation or full
    time : Value | None
        the time to the goal
    methods_agree : bool | None
        whether the quadrature and the ODE agree, if both ran
    time_by_ode : Value | None
        If both ran, the time by the ODE
    start : FlowState
        the first state

        - t: the time
        - r: the size of the correlation
        - cos: cos sθ
        - v: the squared length across the teacher
    dip : FlowState | None
        the first minimum of r
    final : FlowState | None
        the state at the goal
    limit : FlowState | None
        the state as t → ∞
    trajectory : list[FlowState]
        states along the way
    ends_in : str
        For the full loss, global minimum, local minimum or saddle
    limit_theta : Value | None
        For the full loss, θ in the limit
    conditions : list[Condition]
        For the correlation loss and an accuracy, those of Theorem 4.2

        - condition: a hypothesis of the paper
        - holds: whether it holds; None if that is not decided
    growth : list[Escape]
        With them, the time from r₀, r₀/10 and r₀/100

        - r0: the size of the first correlation
        - time: the time to the accuracy
        - bound: the theorem's bound, with the constant 1
    growth_exponent : float | None
        With them, the power of r₀ in the time
    bound_exponent : int
        With them, the power of r₀ in the theorem's bound

    Examples
    --------
    >>> print(gegen.deepsets.flow(s=3, r0=0.1, digits=5).time)
    28.122
    """

@overload
def flow(
    *,
    s: Numbers | None = None,
    exponent: Numbers | None = None,
    delta: Numbers | None = None,
    r0: Numbers,
    cos0: Numbers | None = None,
    theta0: Numbers | None = None,
    v0: Numbers | None = None,
    epsilon: Numbers | None = None,
    until: Numbers | None = None,
    loss: Literal["correlation", "full"] | None = None,
    link: Function | Iterable[Function] | None = None,
    method: Literal["both", "quadrature", "ode"] | None = None,
    points: Whole | None = None,
    digits: Whole | None = None,
    certify: bool | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.FlowSweep: ...
@overload
def model(
    *,
    link: Function | None = None,
    activation: Literal["experiment", "arctan"] | Function | None = None,
    N: Numbers | None = None,
    size: Numbers | None = None,
    M: Number | None = None,
    width: Number | None = None,
    rows: Number | None = None,
    weights: Numbers | None = None,
    teacher: Vector | None = None,
    seed: Number | None = None,
    seeds: Number | None = None,
    epsilon: Number | None = None,
    time: Number | None = None,
    student: Vector | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.DeepSetsModel:
    """From a link and an activation to δ, the assumptions and the predicted time.

    The result is a gegen.results.DeepSetsModel, with the fields below. In a sweep, each row
    of `sweep` has them.

    Parameters
    ----------
    link : Function
        the teacher's link, analytic in z (default z^3/sqrt(18) + z^4/sqrt(72) + z^5/sqrt(360))
    activation : Literal["experiment", "arctan"] | Function
        experiment (section 5), arctan (Corollary 4.7), or a formula in z and N (default experiment)
    N, size : Numbers
        the size of a set (default 25)
    M, width : Number
        the number of frozen weights (default 4N)
    rows : Number
        the rows of A that are kept (default 3M/2, and at least 6N)
    weights : Numbers
        the angles of the frozen weights, in turns: 0.1,0.35,…
    teacher : Vector
        h*, up to a factor: "1, 2*i"
    seed : Number
        for what is not given (default 0)
    seeds : Number
        survey this many seeds, at each N of a list
    epsilon : Number
        the accuracy (default 0.01)
    time : Number
        the flow time allowed (default: that of 20000 steps at rate 0.0025)
    student : Vector
        give the losses of this vector Aw: "0.6, 0.8*i"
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
    link : str
        the teacher's link
    activation : str
        the student's activation
    seed : int
        the seed
    epsilon : float
        the accuracy
    information_exponent : int
        s, the first degree of the link
    information_exponent_proof : Proof
        how far that is proved

        - grade: certified if it is proved
        - reason: the proof, or what is missing from one
    seeds : int
        With seeds, their number
    sizes : list[SurveyedSize]
        With seeds, a row for each N, in place of the fields from N on

        - N: the size of a set
        - M: the number of frozen weights
        - never: how many seeds do not reach the accuracy
        - chance_in_time: the chance of reaching it in the time allowed
        - delta: those of δ
        - r0: those of r₀
        - time: those of the time
        - trials: each seed's own numbers
    time_exponent : Value | None
        With seeds, the fitted power of N in the median time
    bound_exponent : int
        With seeds, that of Corollary 4.7
    N : int
        the size of a set
    M : int
        the number of frozen weights
    rows : int
        the rows of A that are kept
    weights : list[float]
        the angles of the frozen weights, in turns
    teacher : list[TeacherEntry]
        h*

        - re: the real part
        - im: the imaginary part
    row_scales : list[Value | None]
        c_k √k
    delta : Value | None
        δ = 1 − ‖P_A h*‖²
    condition_number : Value | None
        that of A
    sigma_plus : Value | None
        the largest |c_k| √k for k ≤ N
    sigma_minus : Value | None
        the least for k ≤ √N
    tail : Value | None
        Σ k|c_k|² over k > N
    assumptions : list[Assumption]
        those of the paper

        - condition: a hypothesis of the paper
        - holds: whether it holds; None if that is not decided
        - source: its number in the paper
    r0 : Value | None
        the first correlation of this seed
    cos0 : Value | None
        its cos sθ₀
    time : Value | None
        the time from there to the accuracy
    loss : Value | None
        L, at the start or of the given student
    full_loss : Value | None
        the same with the whole link
    squared_loss : Value | None
        E|F − F_w|² there
    chance_of_phase : Value
        the chance of cos sθ₀ ≥ 1/2, over Gaussian starts
    chance_of_success : Value | None
        that of reaching the accuracy
    chance_in_time : Value | None
        that of reaching it in the time allowed
    r0_quantiles : Quantiles
        those of r₀

        - q10: the 10% quantile
        - median: the median
        - q90: the 90% quantile
    time_quantiles : Quantiles
        those of the time

    Examples
    --------
    >>> result = gegen.deepsets.model(activation="arctan", N=4)
    >>> result.information_exponent, result.M
    (3, 16)
    """

@overload
def model(
    *,
    link: Function | Iterable[Function] | None = None,
    activation: Literal["experiment", "arctan"]
    | Function
    | Iterable[Literal["experiment", "arctan"] | Function]
    | None = None,
    N: Numbers | None = None,
    size: Numbers | None = None,
    M: Numbers | None = None,
    width: Numbers | None = None,
    rows: Numbers | None = None,
    weights: Numbers | None = None,
    teacher: Vector | None = None,
    seed: Numbers | None = None,
    seeds: Number | None = None,
    epsilon: Numbers | None = None,
    time: Numbers | None = None,
    student: Vector | None = None,
    digits: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    threads: Whole | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.DeepSetsModelSweep: ...
@overload
def simulate(
    *,
    link: Function | None = None,
    activation: Literal["experiment", "arctan"] | Function | None = None,
    N: Number | None = None,
    size: Number | None = None,
    M: Number | None = None,
    width: Number | None = None,
    rows: Number | None = None,
    weights: Numbers | None = None,
    teacher: Vector | None = None,
    seed: Number | None = None,
    m: Number | None = None,
    samples: Number | None = None,
    steps: Number | None = None,
    rate: Number | None = None,
    runs: Number | None = None,
    loss: Literal["both", "correlation", "full"] | None = None,
    tolerance: Number | None = None,
    points: Whole | None = None,
    threads: Whole | None = None,
    set: str | Mapping[Any, Number] | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.DeepSetsSimulation:
    """The paper's experiment on sampled data, beside the flow.

    The result is a gegen.results.DeepSetsSimulation, with the fields below. In a sweep,
    each row of `sweep` has them.

    Parameters
    ----------
    link : Function
        the teacher's link, analytic in z (default z^3/sqrt(18) + z^4/sqrt(72) + z^5/sqrt(360))
    activation : Literal["experiment", "arctan"] | Function
        experiment (section 5), arctan (Corollary 4.7), or a formula in z and N (default experiment)
    N, size : Number
        the size of a set (default 25)
    M, width : Number
        the number of frozen weights (default 4N)
    rows : Number
        the rows of A that are kept (default 3M/2, and at least 6N)
    weights : Numbers
        the angles of the frozen weights, in turns: 0.1,0.35,…
    teacher : Vector
        h*, up to a factor: "1, 2*i"
    seed : Number
        for what is not given (default 0)
    m, samples : Number
        the samples of a run (default 50000)
    steps : Number
        the steps of preconditioned descent (default 20000)
    rate : Number
        their size (default 0.0025)
    runs : Number
        independent runs, with the seeds from seed= on (default 10)
    loss : Literal["both", "correlation", "full"]
        correlation (L), full (with the whole link) or both (default both)
    tolerance : Number
        of the gradient between passes over the data; 0 for a pass at every step (default 1e-4)
    points : Whole
        the recorded points of a run (default 200)
    threads : Whole
        0 for all (default 0)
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
    N : int
        the size of a set
    M : int
        the number of frozen weights
    rows : int
        the rows of A that are kept
    samples : int
        the samples of a run
    steps : int
        its steps
    rate : float
        their size
    seed : int
        the first seed
    s : int
        the information exponent
    runs : list[DeepSetsRun]
        a row for each run and loss

        - run: its number
        - loss: correlation or full
        - delta: its δ
        - diverged: whether it ended early
        - final: its last state
        - trajectory: states along the way

    Examples
    --------
    >>> result = gegen.deepsets.simulate(N=4, m=500, steps=100, runs=1, loss="correlation")
    >>> result.runs[0].final.step
    100
    """

@overload
def simulate(
    *,
    link: Function | Iterable[Function] | None = None,
    activation: Literal["experiment", "arctan"]
    | Function
    | Iterable[Literal["experiment", "arctan"] | Function]
    | None = None,
    N: Numbers | None = None,
    size: Numbers | None = None,
    M: Numbers | None = None,
    width: Numbers | None = None,
    rows: Numbers | None = None,
    weights: Numbers | None = None,
    teacher: Vector | None = None,
    seed: Numbers | None = None,
    m: Numbers | None = None,
    samples: Numbers | None = None,
    steps: Numbers | None = None,
    rate: Numbers | None = None,
    runs: Number | None = None,
    loss: Literal["both", "correlation", "full"] | None = None,
    tolerance: Number | None = None,
    points: Whole | None = None,
    threads: Whole | None = None,
    set: str | Mapping[Any, Numbers] | None = None,
    timeout: float | None = None,
    explain: bool | None = None,
    executor: Any = None,
) -> results.DeepSetsSimulationSweep: ...
