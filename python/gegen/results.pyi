# Written by scripts/python_stubs.py.
# ruff: noqa: E501, E741
from typing import Any, TypeAlias, TypeVar

import numpy
from numpy.typing import NDArray

from gegen._record import (
    AnyRecord,
    HasFormula,
    HasParts,
    PolynomialInR,
    PolynomialInT,
    Record,
    Records,
)
from gegen._result import Result
from gegen._value import Formula, Value

_Item = TypeVar("_Item")
_Floats: TypeAlias = NDArray[numpy.float64]

class _AnyRecords(Records[_Item]):
    def __getattr__(self, name: str) -> Any: ...

class _PredictionFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    model: str
    """the model, as text."""
    input: str
    """the law of x."""
    norm_seen: bool
    """whether the learner sees ‖x‖."""
    d: int | None
    """the dimension."""
    degrees: _DegreeSignalColumns[DegreeSignal]
    """a row for each harmonic degree."""
    information_exponent: int | None
    """the first k ≥ 1 with μ_k ≠ 0."""
    information_exponent_proof: ExponentProof
    """how far that is proved."""
    generative_exponent: int | None
    """the first k ≥ 1 with λ_k ≠ 0."""
    generative_exponent_proof: ExponentProof
    """how far that is proved."""
    sample_optimal: OptimalDegree | None
    """the degree of the fewest samples."""
    runtime_optimal: OptimalDegree | None
    """the degree of the least time."""
    search: Search
    """how far the degrees were searched."""
    frontier: _DegreeCostsColumns[DegreeCosts]
    """the degrees that no other beats on both costs."""
    low_degree: LowDegreeBounds
    """lower bounds on the samples, with their constants."""
    algorithms: _AlgorithmCostsColumns[AlgorithmCosts]
    """each algorithm's order of growth."""
    sharp: _SharpSamplesColumns[SharpSamples]
    """the numbers of samples that include their constants."""
    planning: Planning
    """With overlap, what each method needs to reach it."""
    group: str
    """the group."""
    null: str
    """the null of the tests."""
    reads_signs: bool
    """whether a model of the hypercube was read on the signs of a Gaussian."""
    directions: int
    """how many the label depends on."""
    generative_leap: int | None
    """Under rotations, the largest order of a step."""
    generative_leap_proof: LeapProof | None
    """how far that is proved."""
    information_leap: int | None
    """Under rotations, the same for correlations with the label."""
    information_leap_proof: LeapProof | None
    """how far that is proved."""
    sq_leap: int | None
    """On the hypercube, the leap of statistical queries."""
    sq_leap_proof: LeapProof | None
    """how far that is proved."""
    csq_leap: int | None
    """On the hypercube, the leap of correlational queries."""
    csq_leap_proof: LeapProof | None
    """how far that is proved."""
    sq_cover: int | None
    """On the hypercube, the exponent of queries that do not adapt."""
    csq_cover: int | None
    """On the hypercube, the same for correlational ones."""
    sample_exponent: float | None
    """the power of d in the samples of the hardest step."""
    sample_exponent_grade: str | None
    """its grade."""
    runtime_exponent: float | None
    """the power of d in the time of the hardest step."""
    runtime_exponent_grade: str | None
    """its grade."""
    samples: Value | None
    """the samples of the hardest step, at this d."""
    runtime: Value | None
    """the time of the hardest step, at this d."""
    samples_is_bound: bool
    """whether a degree that was not reached may need fewer samples."""
    runtime_is_bound: bool
    """whether such a degree may need less time."""
    pair_samples: Value | None
    """On the hypercube, the same for a test on pairs."""
    sample_chain: _LeapStepColumns[LeapStep]
    """the steps of the fewest samples."""
    runtime_chain: _LeapStepColumns[LeapStep]
    """the steps of the least time."""
    sample_chain_at_d: _LeapStepColumns[LeapStep]
    """the steps of the fewest samples at this d, if they are others."""
    runtime_chain_at_d: _LeapStepColumns[LeapStep]
    """the same for time."""
    information_chain: _LeapStepColumns[LeapStep]
    """Under rotations, the steps of correlations."""
    sq_chain: _LeapStepColumns[LeapStep]
    """On the hypercube, the steps of statistical queries."""
    csq_chain: _LeapStepColumns[LeapStep]
    """On the hypercube, the steps of correlational queries."""
    pair_chain: _LeapStepColumns[LeapStep]
    """If the irreducibles have no degrees, the steps of tests on pairs."""

class Prediction(_PredictionFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class PredictionRow(_PredictionFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _PredictionRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    model: NDArray[Any]
    input: NDArray[Any]
    norm_seen: NDArray[Any]
    d: NDArray[Any]
    degrees: Records[_DegreeSignalColumns[DegreeSignal] | None]
    information_exponent: NDArray[Any]
    information_exponent_proof: _ExponentProofColumns[ExponentProof | None]
    generative_exponent: NDArray[Any]
    generative_exponent_proof: _ExponentProofColumns[ExponentProof | None]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    sample_optimal: _OptimalDegreeColumns[OptimalDegree | None]
    runtime_optimal: _OptimalDegreeColumns[OptimalDegree | None]
    search: _SearchColumns[Search | None]
    frontier: Records[_DegreeCostsColumns[DegreeCosts] | None]
    low_degree: _LowDegreeBoundsColumns[LowDegreeBounds | None]
    algorithms: Records[_AlgorithmCostsColumns[AlgorithmCosts] | None]
    sharp: Records[_SharpSamplesColumns[SharpSamples] | None]
    planning: _PlanningColumns[Planning | None]
    group: NDArray[Any]
    null: NDArray[Any]
    reads_signs: NDArray[Any]
    directions: NDArray[Any]
    generative_leap: NDArray[Any]
    generative_leap_proof: _LeapProofColumns[LeapProof | None]
    information_leap: NDArray[Any]
    information_leap_proof: _LeapProofColumns[LeapProof | None]
    sq_leap: NDArray[Any]
    sq_leap_proof: _LeapProofColumns[LeapProof | None]
    csq_leap: NDArray[Any]
    csq_leap_proof: _LeapProofColumns[LeapProof | None]
    sq_cover: NDArray[Any]
    csq_cover: NDArray[Any]
    sample_exponent: _Floats
    sample_exponent_grade: NDArray[Any]
    runtime_exponent: _Floats
    runtime_exponent_grade: NDArray[Any]
    samples: _Floats
    runtime: _Floats
    samples_is_bound: NDArray[Any]
    runtime_is_bound: NDArray[Any]
    pair_samples: _Floats
    sample_chain: Records[_LeapStepColumns[LeapStep] | None]
    runtime_chain: Records[_LeapStepColumns[LeapStep] | None]
    sample_chain_at_d: Records[_LeapStepColumns[LeapStep] | None]
    runtime_chain_at_d: Records[_LeapStepColumns[LeapStep] | None]
    information_chain: Records[_LeapStepColumns[LeapStep] | None]
    sq_chain: Records[_LeapStepColumns[LeapStep] | None]
    csq_chain: Records[_LeapStepColumns[LeapStep] | None]
    pair_chain: Records[_LeapStepColumns[LeapStep] | None]

class PredictionSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _PredictionRowColumns[PredictionRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _SpectrumFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    model: str
    """the model, as text."""
    input: str
    """the law of x."""
    norm_seen: bool
    """whether the learner sees ‖x‖."""
    d: int
    """the dimension."""
    degrees: _DegreeSignalColumns[DegreeSignal]
    """a row for each harmonic degree."""

class Spectrum(_SpectrumFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class SpectrumRow(_SpectrumFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _SpectrumRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    model: NDArray[Any]
    input: NDArray[Any]
    norm_seen: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    d: NDArray[Any]
    degrees: Records[_DegreeSignalColumns[DegreeSignal] | None]

class SpectrumSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _SpectrumRowColumns[SpectrumRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _ExponentsFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    model: str
    """the model, as text."""
    input: str
    """the law of x."""
    norm_seen: bool
    """whether the learner sees ‖x‖."""
    information_exponent: int | None
    """the first k ≥ 1 with μ_k ≠ 0."""
    information_exponent_proof: ExponentProof
    """how far that is proved."""
    generative_exponent: int | None
    """the first k ≥ 1 with λ_k ≠ 0."""
    generative_exponent_proof: ExponentProof
    """how far that is proved."""
    hermite: _HermiteTermColumns[HermiteTerm]
    """a row for each k, from 0."""

class Exponents(_ExponentsFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class ExponentsRow(_ExponentsFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _ExponentsRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    model: NDArray[Any]
    input: NDArray[Any]
    norm_seen: NDArray[Any]
    information_exponent: NDArray[Any]
    information_exponent_proof: _ExponentProofColumns[ExponentProof | None]
    generative_exponent: NDArray[Any]
    generative_exponent_proof: _ExponentProofColumns[ExponentProof | None]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    hermite: Records[_HermiteTermColumns[HermiteTerm] | None]

class ExponentsSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _ExponentsRowColumns[ExponentsRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _TransformTableFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    model: str
    """the model, as text."""
    input: str
    """the law of x."""
    norm_seen: bool
    """whether the learner sees ‖x‖."""
    d: int | None
    """the dimension; None in the limit."""
    degree: int
    """the harmonic degree."""
    points: _TransformPointColumns[TransformPoint]
    """all the labels, for each norm in turn."""

class TransformTable(_TransformTableFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class TransformTableRow(_TransformTableFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _TransformTableRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    model: NDArray[Any]
    input: NDArray[Any]
    norm_seen: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    d: NDArray[Any]
    degree: NDArray[Any]
    points: Records[_TransformPointColumns[TransformPoint] | None]

class TransformTableSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _TransformTableRowColumns[TransformTableRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _EvaluationFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    model: str
    """the model, as text."""
    reading: str
    """the same in the basic operations."""
    indices: int
    """how many indices it has."""
    points: _EvaluatedPointColumns[EvaluatedPoint]
    """its values."""

class Evaluation(_EvaluationFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class EvaluationRow(_EvaluationFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _EvaluationRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    model: NDArray[Any]
    reading: NDArray[Any]
    indices: NDArray[Any]
    points: Records[_EvaluatedPointColumns[EvaluatedPoint] | None]

class EvaluationSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _EvaluationRowColumns[EvaluationRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _AlignmentFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    model: str
    """the model, as text."""
    input: str
    """the law of x."""
    norm_seen: bool
    """whether the learner sees ‖x‖."""
    group: str
    """the group."""
    null: str
    """the null of the tests."""
    reads_signs: bool
    """whether a model of the hypercube was read on the signs of a Gaussian."""
    d: int
    """the dimension."""
    hidden: int
    """how many relevant directions are not given."""
    samples: Value | None
    """Align_m, the least √n/‖Γ‖_F."""
    sample_optimal: BestIrreducible
    """where that is reached."""
    runtime: Value | None
    """Align_T, the least n/‖Γ‖_op."""
    runtime_optimal: BestIrreducible
    """where that is reached."""
    pair_samples: Value | None
    """what a test on pairs needs, with all irreducibles together."""
    invariant_signal: Value | None
    """Γ of the trivial irreducible."""
    method: str | None
    """how Γ was found, where the irreducibles have names."""
    irreps: _IrreducibleColumns[Irreducible]
    """a row for each irreducible."""

class Alignment(_AlignmentFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class AlignmentRow(_AlignmentFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _AlignmentRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    model: NDArray[Any]
    input: NDArray[Any]
    norm_seen: NDArray[Any]
    group: NDArray[Any]
    null: NDArray[Any]
    reads_signs: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    d: NDArray[Any]
    hidden: NDArray[Any]
    samples: _Floats
    sample_optimal: _BestIrreducibleColumns[BestIrreducible | None]
    runtime: _Floats
    runtime_optimal: _BestIrreducibleColumns[BestIrreducible | None]
    pair_samples: _Floats
    invariant_signal: _Floats
    method: NDArray[Any]
    irreps: Records[_IrreducibleColumns[Irreducible] | None]

class AlignmentSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _AlignmentRowColumns[AlignmentRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _LeapFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    model: str
    """the model, as text."""
    input: str
    """the law of x."""
    norm_seen: bool
    """whether the learner sees ‖x‖."""
    group: str
    """the group."""
    null: str
    """the null of the tests."""
    reads_signs: bool
    """whether a model of the hypercube was read on the signs of a Gaussian."""
    d: int | None
    """the dimension."""
    directions: int
    """how many the label depends on."""
    generative_leap: int | None
    """Under rotations, the largest order of a step."""
    generative_leap_proof: LeapProof | None
    """how far that is proved."""
    information_leap: int | None
    """Under rotations, the same for correlations with the label."""
    information_leap_proof: LeapProof | None
    """how far that is proved."""
    sq_leap: int | None
    """On the hypercube, the leap of statistical queries."""
    sq_leap_proof: LeapProof | None
    """how far that is proved."""
    csq_leap: int | None
    """On the hypercube, the leap of correlational queries."""
    csq_leap_proof: LeapProof | None
    """how far that is proved."""
    sq_cover: int | None
    """On the hypercube, the exponent of queries that do not adapt."""
    csq_cover: int | None
    """On the hypercube, the same for correlational ones."""
    sample_exponent: float | None
    """the power of d in the samples of the hardest step."""
    sample_exponent_grade: str | None
    """its grade."""
    runtime_exponent: float | None
    """the power of d in the time of the hardest step."""
    runtime_exponent_grade: str | None
    """its grade."""
    samples: Value | None
    """the samples of the hardest step, at this d."""
    runtime: Value | None
    """the time of the hardest step, at this d."""
    samples_is_bound: bool
    """whether a degree that was not reached may need fewer samples."""
    runtime_is_bound: bool
    """whether such a degree may need less time."""
    pair_samples: Value | None
    """On the hypercube, the same for a test on pairs."""
    sample_chain: _LeapStepColumns[LeapStep]
    """the steps of the fewest samples."""
    runtime_chain: _LeapStepColumns[LeapStep]
    """the steps of the least time."""
    sample_chain_at_d: _LeapStepColumns[LeapStep]
    """the steps of the fewest samples at this d, if they are others."""
    runtime_chain_at_d: _LeapStepColumns[LeapStep]
    """the same for time."""
    information_chain: _LeapStepColumns[LeapStep]
    """Under rotations, the steps of correlations."""
    sq_chain: _LeapStepColumns[LeapStep]
    """On the hypercube, the steps of statistical queries."""
    csq_chain: _LeapStepColumns[LeapStep]
    """On the hypercube, the steps of correlational queries."""
    pair_chain: _LeapStepColumns[LeapStep]
    """If the irreducibles have no degrees, the steps of tests on pairs."""

class Leap(_LeapFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class LeapRow(_LeapFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _LeapRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    model: NDArray[Any]
    input: NDArray[Any]
    norm_seen: NDArray[Any]
    group: NDArray[Any]
    null: NDArray[Any]
    reads_signs: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    d: NDArray[Any]
    directions: NDArray[Any]
    generative_leap: NDArray[Any]
    generative_leap_proof: _LeapProofColumns[LeapProof | None]
    information_leap: NDArray[Any]
    information_leap_proof: _LeapProofColumns[LeapProof | None]
    sq_leap: NDArray[Any]
    sq_leap_proof: _LeapProofColumns[LeapProof | None]
    csq_leap: NDArray[Any]
    csq_leap_proof: _LeapProofColumns[LeapProof | None]
    sq_cover: NDArray[Any]
    csq_cover: NDArray[Any]
    sample_exponent: _Floats
    sample_exponent_grade: NDArray[Any]
    runtime_exponent: _Floats
    runtime_exponent_grade: NDArray[Any]
    samples: _Floats
    runtime: _Floats
    samples_is_bound: NDArray[Any]
    runtime_is_bound: NDArray[Any]
    pair_samples: _Floats
    sample_chain: Records[_LeapStepColumns[LeapStep] | None]
    runtime_chain: Records[_LeapStepColumns[LeapStep] | None]
    sample_chain_at_d: Records[_LeapStepColumns[LeapStep] | None]
    runtime_chain_at_d: Records[_LeapStepColumns[LeapStep] | None]
    information_chain: Records[_LeapStepColumns[LeapStep] | None]
    sq_chain: Records[_LeapStepColumns[LeapStep] | None]
    csq_chain: Records[_LeapStepColumns[LeapStep] | None]
    pair_chain: Records[_LeapStepColumns[LeapStep] | None]

class LeapSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _LeapRowColumns[LeapRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _LowDegreeFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    model: str
    """the model, as text."""
    input: str
    """the law of x."""
    norm_seen: bool
    """whether the learner sees ‖x‖."""
    degree: int
    """the sample-wise degree t."""
    least_samples: int | None
    """the least m with χ² ≥ 1, if the errors leave one integer."""
    samples: Value | None
    """the same at any size."""
    samples_bounds: Bounds
    """its range."""
    d: int
    """the dimension."""
    k: int | None
    """the sparsity of the direction."""
    m: int | None
    """the samples that were given."""
    group: str
    """the group that hides the direction."""
    null: str
    """the null of the tests."""
    input_degree: int | None
    """the limit on the degree in each input."""
    chi2: Value | None
    """With m, the χ² that tests of this degree see."""
    chi2_bounds: Bounds
    """With m, its range."""
    pair_samples: Value | None
    """(E K²)^(−1/2), what a test on pairs needs."""
    pair_samples_bounds: Bounds
    """its range."""
    spectrum_degree: int | None
    """the last degree of the spectrum that was computed."""
    degrees: _SampleWiseDegreeColumns[SampleWiseDegree]
    """a row for each sample-wise degree."""

class LowDegree(_LowDegreeFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class LowDegreeRow(_LowDegreeFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _LowDegreeRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    model: NDArray[Any]
    input: NDArray[Any]
    norm_seen: NDArray[Any]
    degree: NDArray[Any]
    least_samples: NDArray[Any]
    samples: _Floats
    samples_bounds: _BoundsColumns[Bounds | None]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    d: NDArray[Any]
    k: NDArray[Any]
    m: NDArray[Any]
    group: NDArray[Any]
    null: NDArray[Any]
    input_degree: NDArray[Any]
    chi2: _Floats
    chi2_bounds: _BoundsColumns[Bounds | None]
    pair_samples: _Floats
    pair_samples_bounds: _BoundsColumns[Bounds | None]
    spectrum_degree: NDArray[Any]
    degrees: Records[_SampleWiseDegreeColumns[SampleWiseDegree] | None]

class LowDegreeSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _LowDegreeRowColumns[LowDegreeRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _PlantedFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    degree: int
    """the last degree of the polynomials."""
    chi2: Value | None
    """χ² = ‖L‖² − 1, up to this degree."""
    norm2: Value | None
    """‖L‖², up to this degree."""
    critical_strength: Value | None
    """the λ, β or p at which χ² reaches 1."""
    critical_gap: Value | None
    """that p − q."""
    least_samples: Value | None
    """the least m, at the given β."""
    least_k: Value | None
    """the least planted set of a graph."""
    kind: str
    """the model."""
    setup: AnyRecord
    """its data, prior and null, in words."""
    d: int
    """the size n."""
    k: int | None
    """the size of the planted set, or the sparsity."""
    m: int | None
    """the samples of wishart."""
    order: int | None
    """the order of a tensor."""
    symmetric: bool | None
    """whether a submatrix has the same rows and columns."""
    q: str | None
    """the chance of an edge outside the planted set."""
    strength: Value | None
    """λ, β or p, as it was evaluated."""
    degrees: _PlantedDegreeColumns[PlantedDegree]
    """a row for each degree."""
    growth: _PlantedGrowthColumns[PlantedGrowth]
    """how the thresholds grow."""
    group: str | None
    """the group of the irreducibles."""
    samples: Value | None
    """Align_m, which is no lower bound."""
    runtime: Value | None
    """Align_T."""
    trivial: PlantedIrreducible | None
    """the signal of invariant tests."""
    irreps: _PlantedIrreducibleColumns[PlantedIrreducible]
    """the other irreducibles with signal."""

class Planted(_PlantedFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class PlantedRow(_PlantedFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _PlantedRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    degree: NDArray[Any]
    chi2: _Floats
    norm2: _Floats
    critical_strength: _Floats
    critical_gap: _Floats
    least_samples: _Floats
    least_k: _Floats
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    kind: NDArray[Any]
    setup: _AnyRecords[AnyRecord | None]
    d: NDArray[Any]
    k: NDArray[Any]
    m: NDArray[Any]
    order: NDArray[Any]
    symmetric: NDArray[Any]
    q: NDArray[Any]
    strength: _Floats
    degrees: Records[_PlantedDegreeColumns[PlantedDegree] | None]
    growth: Records[_PlantedGrowthColumns[PlantedGrowth] | None]
    group: NDArray[Any]
    samples: _Floats
    runtime: _Floats
    trivial: _PlantedIrreducibleColumns[PlantedIrreducible | None]
    irreps: Records[_PlantedIrreducibleColumns[PlantedIrreducible] | None]

class PlantedSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _PlantedRowColumns[PlantedRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _CurveFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    model: str
    """the model, as text."""
    input: str
    """the law of x."""
    norm_seen: bool
    """whether the learner sees ‖x‖."""
    algorithm: str
    """the algorithm."""
    d: int | None
    """the dimension; None in the limit."""
    points: _CurvePointColumns[CurvePoint]
    """the curve."""
    threshold: Value | None
    """But for kernel, the α at which the overlap leaves 0."""
    transitions: _TransitionColumns[Transition]
    """each α at which the overlap leaves 0 or returns to it."""
    weights: str
    """the weights, in words."""
    setup: AnyRecord
    """what was assumed, in words."""
    warning: str | None
    """how far the curve holds."""
    target_overlap2: float
    """With a target, its squared overlap."""
    alpha_needed: Value | None
    """With a target, the α that reaches it."""
    samples_needed: Value | None
    """With a target and d, the samples that reach it."""
    degree: int | None
    """For spectral, its harmonic degree."""
    activation: str
    """For sgd, the activation."""
    rate: float | None
    """For sgd, the step size; in the limit, times d."""
    start: float | str
    """For sgd, the first overlap, or random."""
    largest_rate: Value | None
    """For sgd, the largest rate that reaches the target."""
    final_overlap: Value | None
    """For sgd, the overlap at which the drift ends."""
    heavy_steps: bool
    """For sgd, whether the steps have heavy tails, so that the curve is a poor guide."""
    drift: _DriftColumns[Drift]
    """For sgd, the mean change of the overlap in a step."""
    best_rate: Value | None
    """From a random start, the rate of the least median hitting time."""
    hitting_time: Value | None
    """From a random start, the median of the samples until the target is met."""
    hitting_q10: Value | None
    """From a random start, their 10% quantile."""
    hitting_q90: Value | None
    """From a random start, their 90% quantile."""
    ridge: float | None
    """For kernel, the ridge."""
    target_mse: Value | None
    """For kernel with a target, the error that this overlap leaves."""
    degrees: _KernelDegreeColumns[KernelDegree]
    """For kernel, its eigenvalues and the label's energy."""
    thresholds: Thresholds
    """For amp and bayes, the thresholds in α."""
    threshold_samples: Thresholds
    """For amp and bayes with d, the same in samples."""
    thresholds_are_complete: bool
    """For amp and bayes, whether None there always means never."""
    hard_phases: _HardPhaseColumns[HardPhase]
    """For amp and bayes, where the best overlap is above AMP's."""
    onsets: _OnsetColumns[Onset]
    """For amp and bayes, where AMP finds directions."""

class Curve(_CurveFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class CurveRow(_CurveFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _CurveRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    model: NDArray[Any]
    input: NDArray[Any]
    norm_seen: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    algorithm: NDArray[Any]
    d: NDArray[Any]
    points: Records[_CurvePointColumns[CurvePoint] | None]
    threshold: _Floats
    transitions: Records[_TransitionColumns[Transition] | None]
    weights: NDArray[Any]
    setup: _AnyRecords[AnyRecord | None]
    warning: NDArray[Any]
    target_overlap2: _Floats
    alpha_needed: _Floats
    samples_needed: _Floats
    degree: NDArray[Any]
    activation: NDArray[Any]
    rate: _Floats
    start: NDArray[Any]
    largest_rate: _Floats
    final_overlap: _Floats
    heavy_steps: NDArray[Any]
    drift: Records[_DriftColumns[Drift] | None]
    best_rate: _Floats
    hitting_time: _Floats
    hitting_q10: _Floats
    hitting_q90: _Floats
    ridge: _Floats
    target_mse: _Floats
    degrees: Records[_KernelDegreeColumns[KernelDegree] | None]
    thresholds: _ThresholdsColumns[Thresholds | None]
    threshold_samples: _ThresholdsColumns[Thresholds | None]
    thresholds_are_complete: NDArray[Any]
    hard_phases: Records[_HardPhaseColumns[HardPhase] | None]
    onsets: Records[_OnsetColumns[Onset] | None]

class CurveSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _CurveRowColumns[CurveRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _SimulationFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    model: str
    """the model, as text."""
    input: str
    """the law of x."""
    norm_seen: bool
    """whether the learner sees ‖x‖."""
    algorithm: str
    """the algorithm."""
    trials: int
    """the runs at each point."""
    seed: int
    """the seed."""
    points: _SimulatedPointColumns[SimulatedPoint]
    """a row for each d and m."""
    settings: _SettingsColumns[Settings]
    """the options as they were completed, at each d."""
    setup: AnyRecord
    """what was assumed, in words."""
    level: float
    """With hitting times, their overlap."""
    exponent: Value | None
    """With find_m at several d, the power of d in the median."""
    degrees: _SampledDegreeColumns[SampledDegree]
    """For spectrum, a row for each degree, in place of points."""
    d: int
    """For spectrum, the dimension."""
    m: int
    """For spectrum, the samples of a trial."""

class Simulation(_SimulationFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class SimulationRow(_SimulationFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _SimulationRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    model: NDArray[Any]
    input: NDArray[Any]
    norm_seen: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    algorithm: NDArray[Any]
    trials: NDArray[Any]
    seed: NDArray[Any]
    points: Records[_SimulatedPointColumns[SimulatedPoint] | None]
    settings: Records[_SettingsColumns[Settings] | None]
    setup: _AnyRecords[AnyRecord | None]
    level: _Floats
    exponent: _Floats
    degrees: Records[_SampledDegreeColumns[SampledDegree] | None]
    d: NDArray[Any]
    m: NDArray[Any]

class SimulationSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _SimulationRowColumns[SimulationRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _VerificationFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    model: str
    """the model, as text."""
    input: str
    """the law of x."""
    norm_seen: bool
    """whether the learner sees ‖x‖."""
    verdict: str
    """pass, fail or inconclusive."""
    false_alarm_rate: float
    """the chance of a failure if all is right."""
    passed: int
    """how many tests passed."""
    failed: int
    """how many failed."""
    inconclusive: int
    """how many were inconclusive."""
    checks: _CheckColumns[Check]
    """Without a file, the built-in checks, in place of the model and all below."""
    reason: str
    """the reason for the verdict."""
    warnings: Records[str]
    """what qualifies it."""
    informative: bool
    """False if it is inconclusive."""
    algorithm: str
    """what made the runs."""
    setup: AnyRecord
    """what the runs were taken to be, in words."""
    runs: int
    """how many were read."""
    columns: AnyRecord
    """the column that was read for each role."""
    points: _JudgedPointColumns[JudgedPoint]
    """a row for each d and m."""
    ranges: _JudgedPointColumns[JudgedPoint]
    """what was tested, where a d has too many points to test each."""
    pooled: _PooledTestColumns[PooledTest]
    """the tests of several points together."""
    exponent: Check | None
    """the slope in d of the samples that reach a level."""
    excludes: Exclusion | None
    """how far the truth may still be from the claim."""
    suspects: _SuspectColumns[Suspect]
    """the causes of a failure that were tried."""
    fit: Suspect | None
    """the fitted parameter."""

class Verification(_VerificationFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class VerificationRow(_VerificationFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _VerificationRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    model: NDArray[Any]
    input: NDArray[Any]
    norm_seen: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    verdict: NDArray[Any]
    false_alarm_rate: _Floats
    passed: NDArray[Any]
    failed: NDArray[Any]
    inconclusive: NDArray[Any]
    checks: Records[_CheckColumns[Check] | None]
    reason: NDArray[Any]
    warnings: Records[Records[str] | None]
    informative: NDArray[Any]
    algorithm: NDArray[Any]
    setup: _AnyRecords[AnyRecord | None]
    runs: NDArray[Any]
    columns: _AnyRecords[AnyRecord | None]
    points: Records[_JudgedPointColumns[JudgedPoint] | None]
    ranges: Records[_JudgedPointColumns[JudgedPoint] | None]
    pooled: Records[_PooledTestColumns[PooledTest] | None]
    exponent: _CheckColumns[Check | None]
    excludes: _ExclusionColumns[Exclusion | None]
    suspects: Records[_SuspectColumns[Suspect] | None]
    fit: _SuspectColumns[Suspect | None]

class VerificationSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _VerificationRowColumns[VerificationRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _PowerSumFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    N: int
    """the size of the matrix."""
    f: str
    """the first polynomial."""
    g: str
    """the second."""
    inner_product: Value | Complex
    """E f(U) conj(g(U))."""
    large_n: Value | Complex
    """the same at large N."""
    stable_from: int | None
    """the least N from which the two are equal."""
    gram: Records[Records[int]]
    """With gram, the matrix of inner products, in place of the fields above."""
    products: Records[str]
    """With gram, the product of each row."""
    weight: int
    """With gram, their weight."""

class PowerSum(_PowerSumFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class PowerSumRow(_PowerSumFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _PowerSumRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    N: NDArray[Any]
    f: NDArray[Any]
    g: NDArray[Any]
    inner_product: Any
    large_n: Any
    stable_from: NDArray[Any]
    gram: Records[Records[Records[int]] | None]
    products: Records[Records[str] | None]
    weight: NDArray[Any]

class PowerSumSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _PowerSumRowColumns[PowerSumRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _FlowFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    s: int
    """the information exponent."""
    loss: str
    """correlation or full."""
    time: Value | None
    """the time to the goal."""
    methods_agree: bool | None
    """whether the quadrature and the ODE agree, if both ran."""
    time_by_ode: Value | None
    """If both ran, the time by the ODE."""
    start: FlowState
    """the first state."""
    dip: FlowState | None
    """the first minimum of r."""
    final: FlowState | None
    """the state at the goal."""
    limit: FlowState | None
    """the state as t → ∞."""
    trajectory: _FlowStateColumns[FlowState]
    """states along the way."""
    ends_in: str
    """For the full loss, global minimum, local minimum or saddle."""
    limit_theta: Value | None
    """For the full loss, θ in the limit."""
    conditions: _ConditionColumns[Condition]
    """For the correlation loss and an accuracy, those of Theorem 4.2."""
    growth: _EscapeColumns[Escape]
    """With them, the time from r₀, r₀/10 and r₀/100."""
    growth_exponent: float | None
    """With them, the power of r₀ in the time."""
    bound_exponent: int
    """With them, the power of r₀ in the theorem's bound."""

class Flow(_FlowFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class FlowRow(_FlowFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _FlowRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    s: NDArray[Any]
    loss: NDArray[Any]
    time: _Floats
    methods_agree: NDArray[Any]
    time_by_ode: _Floats
    start: _FlowStateColumns[FlowState | None]
    dip: _FlowStateColumns[FlowState | None]
    final: _FlowStateColumns[FlowState | None]
    limit: _FlowStateColumns[FlowState | None]
    trajectory: Records[_FlowStateColumns[FlowState] | None]
    ends_in: NDArray[Any]
    limit_theta: _Floats
    conditions: Records[_ConditionColumns[Condition] | None]
    growth: Records[_EscapeColumns[Escape] | None]
    growth_exponent: _Floats
    bound_exponent: NDArray[Any]

class FlowSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _FlowRowColumns[FlowRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _DeepSetsModelFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    link: str
    """the teacher's link."""
    activation: str
    """the student's activation."""
    seed: int
    """the seed."""
    epsilon: float
    """the accuracy."""
    information_exponent: int
    """s, the first degree of the link."""
    information_exponent_proof: Proof
    """how far that is proved."""
    seeds: int
    """With seeds, their number."""
    sizes: _SurveyedSizeColumns[SurveyedSize]
    """With seeds, a row for each N, in place of the fields from N on."""
    time_exponent: Value | None
    """With seeds, the fitted power of N in the median time."""
    bound_exponent: int
    """With seeds, that of Corollary 4.7."""
    N: int
    """the size of a set."""
    M: int
    """the number of frozen weights."""
    rows: int
    """the rows of A that are kept."""
    weights: Records[float]
    """the angles of the frozen weights, in turns."""
    teacher: _TeacherEntryColumns[TeacherEntry]
    """h*."""
    row_scales: Records[Value | None]
    """c_k √k."""
    delta: Value | None
    """δ = 1 − ‖P_A h*‖²."""
    condition_number: Value | None
    """that of A."""
    sigma_plus: Value | None
    """the largest |c_k| √k for k ≤ N."""
    sigma_minus: Value | None
    """the least for k ≤ √N."""
    tail: Value | None
    """Σ k|c_k|² over k > N."""
    assumptions: _AssumptionColumns[Assumption]
    """those of the paper."""
    r0: Value | None
    """the first correlation of this seed."""
    cos0: Value | None
    """its cos sθ₀."""
    time: Value | None
    """the time from there to the accuracy."""
    loss: Value | None
    """L, at the start or of the given student."""
    full_loss: Value | None
    """the same with the whole link."""
    squared_loss: Value | None
    """E|F − F_w|² there."""
    chance_of_phase: Value
    """the chance of cos sθ₀ ≥ 1/2, over Gaussian starts."""
    chance_of_success: Value | None
    """that of reaching the accuracy."""
    chance_in_time: Value | None
    """that of reaching it in the time allowed."""
    r0_quantiles: Quantiles
    """those of r₀."""
    time_quantiles: Quantiles
    """those of the time."""

class DeepSetsModel(_DeepSetsModelFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class DeepSetsModelRow(_DeepSetsModelFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _DeepSetsModelRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    link: NDArray[Any]
    activation: NDArray[Any]
    seed: NDArray[Any]
    epsilon: _Floats
    information_exponent: NDArray[Any]
    information_exponent_proof: _ProofColumns[Proof | None]
    seeds: NDArray[Any]
    sizes: Records[_SurveyedSizeColumns[SurveyedSize] | None]
    time_exponent: _Floats
    bound_exponent: NDArray[Any]
    N: NDArray[Any]
    M: NDArray[Any]
    rows: NDArray[Any]
    weights: Records[Records[float] | None]
    teacher: Records[_TeacherEntryColumns[TeacherEntry] | None]
    row_scales: Records[Records[Value | None] | None]
    delta: _Floats
    condition_number: _Floats
    sigma_plus: _Floats
    sigma_minus: _Floats
    tail: _Floats
    assumptions: Records[_AssumptionColumns[Assumption] | None]
    r0: _Floats
    cos0: _Floats
    time: _Floats
    loss: _Floats
    full_loss: _Floats
    squared_loss: _Floats
    chance_of_phase: _Floats
    chance_of_success: _Floats
    chance_in_time: _Floats
    r0_quantiles: _QuantilesColumns[Quantiles | None]
    time_quantiles: _QuantilesColumns[Quantiles | None]

class DeepSetsModelSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _DeepSetsModelRowColumns[DeepSetsModelRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _DeepSetsSimulationFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    N: int
    """the size of a set."""
    M: int
    """the number of frozen weights."""
    rows: int
    """the rows of A that are kept."""
    samples: int
    """the samples of a run."""
    steps: int
    """its steps."""
    rate: float
    """their size."""
    seed: int
    """the first seed."""
    s: int
    """the information exponent."""
    runs: _DeepSetsRunColumns[DeepSetsRun]
    """a row for each run and loss."""

class DeepSetsSimulation(_DeepSetsSimulationFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class DeepSetsSimulationRow(_DeepSetsSimulationFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _DeepSetsSimulationRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    N: NDArray[Any]
    M: NDArray[Any]
    rows: NDArray[Any]
    samples: NDArray[Any]
    steps: NDArray[Any]
    rate: _Floats
    seed: NDArray[Any]
    s: NDArray[Any]
    runs: Records[_DeepSetsRunColumns[DeepSetsRun] | None]

class DeepSetsSimulationSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _DeepSetsSimulationRowColumns[DeepSetsSimulationRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _DimensionFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    d: int | str
    """the dimension, or "d"."""
    degree: int
    """the harmonic degree ℓ."""
    dimension: Value
    """the number of spherical harmonics."""

class Dimension(_DimensionFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class DimensionRow(_DimensionFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _DimensionRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    d: NDArray[Any]
    degree: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    dimension: _Floats

class DimensionSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _DimensionRowColumns[DimensionRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _DimensionInDFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    d: int | str
    """the dimension, or "d"."""
    degree: int
    """the harmonic degree ℓ."""
    dimension: FormulaInD
    """the number of spherical harmonics."""

class DimensionInD(_DimensionInDFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class DimensionInDRow(_DimensionInDFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _DimensionInDRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    d: NDArray[Any]
    degree: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    dimension: _FormulaInDColumns[FormulaInD | None]

class DimensionInDSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _DimensionInDRowColumns[DimensionInDRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _GegenbauerFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    d: int | str
    """the dimension, or "d"."""
    degree: int
    """the harmonic degree ℓ."""
    coefficients: _TermColumns[Term]
    """those of Q_ℓ(t), with E Q_ℓ² = 1."""
    value: Value
    """With at, the value there."""

class Gegenbauer(_GegenbauerFields, PolynomialInT, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class GegenbauerRow(_GegenbauerFields, PolynomialInT):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _GegenbauerRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    d: NDArray[Any]
    degree: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    coefficients: Records[_TermColumns[Term] | None]
    value: _Floats

class GegenbauerSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _GegenbauerRowColumns[GegenbauerRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _GegenbauerInDFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    d: int | str
    """the dimension, or "d"."""
    degree: int
    """the harmonic degree ℓ."""
    coefficients: _TermInDColumns[TermInD]
    """those of Q_ℓ(t), with E Q_ℓ² = 1."""
    value: FormulaInD
    """With at, the value there."""

class GegenbauerInD(_GegenbauerInDFields, PolynomialInT, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class GegenbauerInDRow(_GegenbauerInDFields, PolynomialInT):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _GegenbauerInDRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    d: NDArray[Any]
    degree: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    coefficients: Records[_TermInDColumns[TermInD] | None]
    value: _FormulaInDColumns[FormulaInD | None]

class GegenbauerInDSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _GegenbauerInDRowColumns[GegenbauerInDRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _HermiteFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    d: int | str
    """the dimension, or "d"."""
    degree: int
    """the harmonic degree ℓ."""
    order: int
    """the degree k of the Hermite polynomial."""
    coefficients: _TermColumns[Term]
    """those of c(r), where He_k(r t) = Σ c(r) Q_ℓ(t)."""
    norm2: Value
    """E c(R)²."""
    mean: Value
    """E c(R)."""
    value: Value
    """With r, the value there."""

class Hermite(_HermiteFields, PolynomialInR, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class HermiteRow(_HermiteFields, PolynomialInR):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _HermiteRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    d: NDArray[Any]
    degree: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    order: NDArray[Any]
    coefficients: Records[_TermColumns[Term] | None]
    norm2: _Floats
    mean: _Floats
    value: _Floats

class HermiteSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _HermiteRowColumns[HermiteRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _HermiteInDFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    d: int | str
    """the dimension, or "d"."""
    degree: int
    """the harmonic degree ℓ."""
    order: int
    """the degree k of the Hermite polynomial."""
    coefficients: _TermInDColumns[TermInD]
    """those of c(r), where He_k(r t) = Σ c(r) Q_ℓ(t)."""
    norm2: FormulaInD
    """E c(R)²."""
    mean: FormulaInD
    """E c(R)."""
    value: FormulaInD
    """With r, the value there."""

class HermiteInD(_HermiteInDFields, PolynomialInR, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class HermiteInDRow(_HermiteInDFields, PolynomialInR):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _HermiteInDRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    d: NDArray[Any]
    degree: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    order: NDArray[Any]
    coefficients: Records[_TermInDColumns[TermInD] | None]
    norm2: _FormulaInDColumns[FormulaInD | None]
    mean: _FormulaInDColumns[FormulaInD | None]
    value: _FormulaInDColumns[FormulaInD | None]

class HermiteInDSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _HermiteInDRowColumns[HermiteInDRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _TensorFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    d: int | str
    """the dimension, or "d"."""
    degree: int
    """the harmonic degree ℓ."""
    weights: _TensorWeightColumns[TensorWeight]
    """those of H(z) = Σ w_j Sym(z^⊗(ℓ−2j) ⊗ I^⊗j)."""
    reproducing_constant: Value
    """E[Q_ℓ(⟨w, z⟩) H(z)] / H(w)."""
    norm2: Value
    """‖H(z)‖²."""
    second_moment: Value
    """E[H ⊗ H], over the projector on traceless tensors."""

class Tensor(_TensorFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class TensorRow(_TensorFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _TensorRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    d: NDArray[Any]
    degree: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    weights: Records[_TensorWeightColumns[TensorWeight] | None]
    reproducing_constant: _Floats
    norm2: _Floats
    second_moment: _Floats

class TensorSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _TensorRowColumns[TensorRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _TensorInDFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    d: int | str
    """the dimension, or "d"."""
    degree: int
    """the harmonic degree ℓ."""
    weights: _TensorWeightInDColumns[TensorWeightInD]
    """those of H(z) = Σ w_j Sym(z^⊗(ℓ−2j) ⊗ I^⊗j)."""
    reproducing_constant: FormulaInD
    """E[Q_ℓ(⟨w, z⟩) H(z)] / H(w)."""
    norm2: FormulaInD
    """‖H(z)‖²."""
    second_moment: FormulaInD
    """E[H ⊗ H], over the projector on traceless tensors."""

class TensorInD(_TensorInDFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class TensorInDRow(_TensorInDFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _TensorInDRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    d: NDArray[Any]
    degree: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    weights: Records[_TensorWeightInDColumns[TensorWeightInD] | None]
    reproducing_constant: _FormulaInDColumns[FormulaInD | None]
    norm2: _FormulaInDColumns[FormulaInD | None]
    second_moment: _FormulaInDColumns[FormulaInD | None]

class TensorInDSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _TensorInDRowColumns[TensorInDRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _SmoothingFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    d: int | str
    """the dimension, or "d"."""
    degree: int
    """the harmonic degree ℓ."""
    lambda_: str
    """the strength λ."""
    constant: Value
    """C, the limit of λ^ℓ m(λ)."""
    value: Value
    """With a number d, the multiplier m(λ)."""
    small_lambda: FormulaInD
    """With d="d", m(λ) for λ ≤ 1."""
    large_lambda: FormulaInD
    """With d="d", m(λ) for λ ≥ 1, in terms of C."""

class Smoothing(_SmoothingFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class SmoothingRow(_SmoothingFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _SmoothingRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    d: NDArray[Any]
    degree: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    lambda_: NDArray[Any]
    constant: _Floats
    value: _Floats
    small_lambda: _FormulaInDColumns[FormulaInD | None]
    large_lambda: _FormulaInDColumns[FormulaInD | None]

class SmoothingSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _SmoothingRowColumns[SmoothingRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class _SmoothingInDFields:
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    d: int | str
    """the dimension, or "d"."""
    degree: int
    """the harmonic degree ℓ."""
    lambda_: str
    """the strength λ."""
    constant: FormulaInD
    """C, the limit of λ^ℓ m(λ)."""
    value: FormulaInD
    """With a number d, the multiplier m(λ)."""
    small_lambda: FormulaInD
    """With d="d", m(λ) for λ ≤ 1."""
    large_lambda: FormulaInD
    """With d="d", m(λ) for λ ≥ 1, in terms of C."""

class SmoothingInD(_SmoothingInDFields, Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""

class SmoothingInDRow(_SmoothingInDFields, Record):
    at: AnyRecord
    """the swept values, by name."""
    status: int
    """the row's exit status."""
    problem: str | None
    """why the row failed, or is short. A failed row lacks the command's fields."""
    out: str
    """With out, the row's file."""

class _SmoothingInDRowColumns(Records[_Item]):
    notes: Records[Records[str] | None]
    plan: Records[_IntegralColumns[Integral] | None]
    d: NDArray[Any]
    degree: NDArray[Any]
    at: _AnyRecords[AnyRecord | None]
    status: NDArray[Any]
    problem: NDArray[Any]
    out: NDArray[Any]
    lambda_: NDArray[Any]
    constant: _FormulaInDColumns[FormulaInD | None]
    value: _FormulaInDColumns[FormulaInD | None]
    small_lambda: _FormulaInDColumns[FormulaInD | None]
    large_lambda: _FormulaInDColumns[FormulaInD | None]

class SmoothingInDSweep(Result):
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    sweep: _SmoothingInDRowColumns[SmoothingInDRow]
    """a row for each combination."""
    notes: Records[str]
    """why something is None, unproved or short of digits."""

class Table(Result):
    notes: Records[str]
    """why something is None, unproved or short of digits."""
    plan: _IntegralColumns[Integral]
    """With explain, how each integral was computed."""
    schema: int
    """the version of the JSON output."""
    command: str
    """the command's name."""
    title: str
    """the table's title."""
    sampled: bool
    """whether it holds sampled values."""
    columns: Records[str]
    """the headings."""
    rows: _AnyRecords[AnyRecord]
    """the cells of each row, by heading."""
    tables: _TableNameColumns[TableName]
    """Without a spec, the built-in tables, in place of the fields above."""

class Integral(Record):
    integral: str
    """what was averaged."""
    routes: Records[str]
    """the methods that the engine took."""
    passes: int
    """how many quadratures were made."""
    bits: int
    """the precision of the last."""
    work_ms: int
    """the work that was counted, in about milliseconds."""
    converged: bool
    """whether two passes agreed."""

class _IntegralColumns(Records[_Item]):
    integral: NDArray[Any]
    routes: Records[Records[str] | None]
    passes: NDArray[Any]
    bits: NDArray[Any]
    work_ms: NDArray[Any]
    converged: NDArray[Any]

class DegreeSignal(Record):
    degree: int
    """the harmonic degree ℓ."""
    dimension: Value
    """n, the number of harmonics of this degree."""
    xi_norm2: Value | None
    """the signal ‖ξ‖²."""
    samples: Value | None
    """√n/‖ξ‖²."""
    runtime: Value | None
    """n/‖ξ‖²."""
    large_d: LargeD | None
    """the signal as d grows."""
    lower_bound: Value | None
    """With certify, a proved bound, for a label with infinitely many values."""

class _DegreeSignalColumns(Records[_Item]):
    degree: NDArray[Any]
    dimension: _Floats
    xi_norm2: _Floats
    samples: _Floats
    runtime: _Floats
    large_d: _LargeDColumns[LargeD | None]
    lower_bound: _Floats

class ExponentProof(Record):
    grade: str
    """certified if it is proved."""
    reason: str
    """the proof, or what is missing from one."""
    steps: Records[str]
    """what was found at each degree from 1, a line each."""

class _ExponentProofColumns(Records[_Item]):
    grade: NDArray[Any]
    reason: NDArray[Any]
    steps: Records[Records[str] | None]

class OptimalDegree(Record):
    samples: Value | None
    """the samples at this d, with the constant 1."""
    runtime: Value | None
    """the time at this d, with the constant 1."""
    sample_exponent: float | None
    """the power of d in the samples."""
    sample_exponent_error: float
    """If that is a fitted slope, its error."""
    sample_exponent_is_bound: bool
    """If that may be lower, True."""
    runtime_exponent: float | None
    """the power of d in the time."""
    runtime_exponent_error: float
    """If that is a fitted slope, its error."""
    runtime_exponent_is_bound: bool
    """If that may be lower, True."""
    degree: int
    """the harmonic degree."""
    ties: Records[int]
    """the degrees of the same order, itself too."""
    ties_error: float
    """If a tie rests on fitted slopes, how far the powers may differ."""
    ties_are_of_bounds: bool
    """If the order of one of them is only a bound, True."""
    search_complete: bool
    """whether no degree beyond the search can do better."""
    within_error: Records[int]
    """the degrees whose cost the errors do not tell from this one's."""

class _OptimalDegreeColumns(Records[_Item]):
    samples: _Floats
    runtime: _Floats
    sample_exponent: _Floats
    sample_exponent_error: _Floats
    sample_exponent_is_bound: NDArray[Any]
    runtime_exponent: _Floats
    runtime_exponent_error: _Floats
    runtime_exponent_is_bound: NDArray[Any]
    degree: NDArray[Any]
    ties: Records[Records[int] | None]
    ties_error: _Floats
    ties_are_of_bounds: NDArray[Any]
    search_complete: NDArray[Any]
    within_error: Records[Records[int] | None]

class Search(Record):
    complete: bool
    """whether no higher degree can do better."""
    last_degree: int
    """the last that was computed."""

class _SearchColumns(Records[_Item]):
    complete: NDArray[Any]
    last_degree: NDArray[Any]

class DegreeCosts(Record):
    samples: Value | None
    """the samples at this d, with the constant 1."""
    runtime: Value | None
    """the time at this d, with the constant 1."""
    sample_exponent: float | None
    """the power of d in the samples."""
    sample_exponent_error: float
    """If that is a fitted slope, its error."""
    sample_exponent_is_bound: bool
    """If that may be lower, True."""
    runtime_exponent: float | None
    """the power of d in the time."""
    runtime_exponent_error: float
    """If that is a fitted slope, its error."""
    runtime_exponent_is_bound: bool
    """If that may be lower, True."""
    degree: int
    """the harmonic degree."""

class _DegreeCostsColumns(Records[_Item]):
    samples: _Floats
    runtime: _Floats
    sample_exponent: _Floats
    sample_exponent_error: _Floats
    sample_exponent_is_bound: NDArray[Any]
    runtime_exponent: _Floats
    runtime_exponent_error: _Floats
    runtime_exponent_is_bound: NDArray[Any]
    degree: NDArray[Any]

class LowDegreeBounds(Record):
    null: str
    """the null of the tests."""
    degrees: _LeastSamplesColumns[LeastSamples]
    """a row for each sample-wise degree."""

class _LowDegreeBoundsColumns(Records[_Item]):
    null: NDArray[Any]
    degrees: Records[_LeastSamplesColumns[LeastSamples] | None]

class AlgorithmCosts(Record):
    samples: Value | None
    """the samples at this d, with the constant 1."""
    runtime: Value | None
    """the time at this d, with the constant 1."""
    sample_exponent: float | None
    """the power of d in the samples."""
    sample_exponent_error: float
    """If that is a fitted slope, its error."""
    sample_exponent_is_bound: bool
    """If that may be lower, True."""
    runtime_exponent: float | None
    """the power of d in the time."""
    runtime_exponent_error: float
    """If that is a fitted slope, its error."""
    runtime_exponent_is_bound: bool
    """If that may be lower, True."""
    key: str
    """a name for programs."""
    name: str
    """a name for people."""
    goal: str
    """detection or recovery."""
    kind: str
    """what kind of statement this is."""
    degree: int | None
    """the degree that it uses."""
    sample_order: Formula | None
    """the order of the samples."""
    runtime_order: Formula | None
    """the order of the time."""
    sample_optimal: bool
    """whether it is the cheapest at the sample-optimal degree."""
    runtime_optimal: bool
    """whether it is the cheapest at the runtime-optimal degree."""
    unavailable: str | None
    """why it has no costs."""

class _AlgorithmCostsColumns(Records[_Item]):
    samples: _Floats
    runtime: _Floats
    sample_exponent: _Floats
    sample_exponent_error: _Floats
    sample_exponent_is_bound: NDArray[Any]
    runtime_exponent: _Floats
    runtime_exponent_error: _Floats
    runtime_exponent_is_bound: NDArray[Any]
    key: NDArray[Any]
    name: NDArray[Any]
    goal: NDArray[Any]
    kind: NDArray[Any]
    degree: NDArray[Any]
    sample_order: NDArray[Any]
    runtime_order: NDArray[Any]
    sample_optimal: NDArray[Any]
    runtime_optimal: NDArray[Any]
    unavailable: NDArray[Any]

class SharpSamples(Record):
    key: str
    """detection, mean_half_overlap or spectral_threshold."""
    meaning: str
    """what happens at this many samples."""
    degree: int | None
    """the degree that is used."""
    samples: Value
    """the number of samples."""

class _SharpSamplesColumns(Records[_Item]):
    key: NDArray[Any]
    meaning: NDArray[Any]
    degree: NDArray[Any]
    samples: _Floats

class Planning(Record):
    overlap: float
    """the target."""
    methods: _PlannedMethodColumns[PlannedMethod]
    """a row for each method."""
    best: str | None
    """the key of the method of the fewest samples."""
    command: str | None
    """the shell command that would test it."""
    alpha_in_principle: Value | None
    """where AMP fails at every α, the α above which the best estimate succeeds."""

class _PlanningColumns(Records[_Item]):
    overlap: _Floats
    methods: Records[_PlannedMethodColumns[PlannedMethod] | None]
    best: NDArray[Any]
    command: NDArray[Any]
    alpha_in_principle: _Floats

class LeapProof(Record):
    grade: str
    """certified if it is proved."""
    reason: str
    """the proof, or what is missing from one."""
    is_bound: bool
    """whether the leap may be lower."""

class _LeapProofColumns(Records[_Item]):
    grade: NDArray[Any]
    reason: NDArray[Any]
    is_bound: NDArray[Any]

class LeapStep(Record):
    cost: Value | None
    """the alignment complexity before it, at this d."""
    cost_is_bound: bool
    """whether a degree that was not reached may cost less."""
    directions: int
    """how many it finds."""
    basis: Records[int] | Records[Records[Value]]
    """the new coordinates, counted from 1, or orthonormal new directions."""
    known: Records[int]
    """If the irreducibles have no degrees, the coordinates before it, in place of the rest."""
    order: int
    """its order."""
    degree: int
    """its harmonic degree."""
    exponent: float | None
    """the power of d in its cost."""
    is_bound: bool
    """whether its order and exponent may be lower."""
    threshold: Value | None
    """at order 2, the m/d of the spectral method."""
    threshold_assumes: str | None
    """what that takes as known."""

class _LeapStepColumns(Records[_Item]):
    cost: _Floats
    cost_is_bound: NDArray[Any]
    directions: NDArray[Any]
    basis: Records[Records[int] | Records[Records[Value]] | None]
    known: Records[Records[int] | None]
    order: NDArray[Any]
    degree: NDArray[Any]
    exponent: _Floats
    is_bound: NDArray[Any]
    threshold: _Floats
    threshold_assumes: NDArray[Any]

class HermiteTerm(Record):
    degree: int
    """k."""
    mu: Value | None
    """μ_k = E[Y he_k(G)]."""
    lambda2: Value | None
    """λ_k² = E[E[he_k(G) | Y]²]."""
    lower_bound: Value | None
    """With certify, a proved bound, for a label with infinitely many values."""
    mu_exact: Formula | None
    """μ_k in closed form, if exact integration gives a short one."""
    lambda2_exact: Formula | None
    """the same of λ_k², for a label that is ±1, or 0 and 1."""

class _HermiteTermColumns(Records[_Item]):
    degree: NDArray[Any]
    mu: _Floats
    lambda2: _Floats
    lower_bound: _Floats
    mu_exact: NDArray[Any]
    lambda2_exact: NDArray[Any]

class TransformPoint(Record):
    y: float
    """the label."""
    r: float | None
    """the norm; None if ξ does not depend on it."""
    xi: Value | None
    """ξ(y, r); None for a label that cannot occur."""
    weight: Value | None
    """With weights="optimal", the weight of the spectral method."""

class _TransformPointColumns(Records[_Item]):
    y: _Floats
    r: _Floats
    xi: _Floats
    weight: _Floats

class EvaluatedPoint(Record):
    at: Records[float]
    """the value of each index."""
    value: Value | None
    """the model's value; None where it is undefined."""

class _EvaluatedPointColumns(Records[_Item]):
    at: Records[Records[float] | None]
    value: _Floats

class BestIrreducible(Record):
    degree: int | None
    """its degree."""
    irreducible: str | None
    """its name, where it has no degree."""
    search_complete: bool
    """whether none beyond the search can do better."""
    within_error: Records[int]
    """the degrees whose cost the errors do not tell from this one's."""

class _BestIrreducibleColumns(Records[_Item]):
    degree: NDArray[Any]
    irreducible: NDArray[Any]
    search_complete: NDArray[Any]
    within_error: Records[Records[int] | None]

class Irreducible(Record):
    degree: int | None
    """its degree."""
    name: str | None
    """its name, where it has no degree."""
    count: int
    """2 if the row also stands for its conjugate."""
    dimension: Value
    """its dimension n."""
    trace: Value | None
    """the trace of Γ."""
    frobenius: Value | None
    """‖Γ‖_F."""
    operator: Value | None
    """‖Γ‖_op."""
    samples: Value | None
    """√n/‖Γ‖_F."""
    runtime: Value | None
    """n/‖Γ‖_op."""

class _IrreducibleColumns(Records[_Item]):
    degree: NDArray[Any]
    name: NDArray[Any]
    dimension: _Floats
    trace: _Floats
    frobenius: _Floats
    operator: _Floats
    samples: _Floats
    runtime: _Floats

class Bounds(Record):
    at_least: Value | None
    """a lower bound."""
    at_most: Value | None
    """an upper bound, if one is known."""
    infinite: bool
    """whether the number is proved infinite."""

class _BoundsColumns(Records[_Item]):
    at_least: _Floats
    at_most: _Floats
    infinite: NDArray[Any]

class SampleWiseDegree(Record):
    degree: int
    """the sample-wise degree t."""
    least_samples: int | None
    """the least m with χ² ≥ 1, if the errors leave one integer."""
    samples: Value | None
    """the same at any size."""
    samples_bounds: Bounds
    """its range."""
    moment: Value | None
    """E K^t."""
    moment_bounds: Bounds
    """its range."""
    chi2: Value | None
    """With m, χ²(m, t)."""
    chi2_bounds: Bounds
    """With m, its range."""

class _SampleWiseDegreeColumns(Records[_Item]):
    degree: NDArray[Any]
    least_samples: NDArray[Any]
    samples: _Floats
    samples_bounds: _BoundsColumns[Bounds | None]
    moment: _Floats
    moment_bounds: _BoundsColumns[Bounds | None]
    chi2: _Floats
    chi2_bounds: _BoundsColumns[Bounds | None]

class PlantedDegree(Record):
    degree: int
    """the last degree of the polynomials."""
    chi2: Value | None
    """χ² = ‖L‖² − 1, up to this degree."""
    norm2: Value | None
    """‖L‖², up to this degree."""
    critical_strength: Value | None
    """the λ, β or p at which χ² reaches 1."""
    critical_gap: Value | None
    """that p − q."""
    least_samples: Value | None
    """the least m, at the given β."""
    least_k: Value | None
    """the least planted set of a graph."""

class _PlantedDegreeColumns(Records[_Item]):
    degree: NDArray[Any]
    chi2: _Floats
    norm2: _Floats
    critical_strength: _Floats
    critical_gap: _Floats
    least_samples: _Floats
    least_k: _Floats

class PlantedGrowth(Record):
    of: str
    """the threshold's field."""
    order: Formula
    """its order in the sizes and the degree D."""
    least_of: _PlantedPowersColumns[PlantedPowers]
    """the products of which it is the least."""
    regime: str
    """what is assumed."""
    omits_logarithms: bool
    """whether the last product leaves out powers of log n."""
    proved: bool
    """whether it is proved."""

class _PlantedGrowthColumns(Records[_Item]):
    of: NDArray[Any]
    order: NDArray[Any]
    least_of: Records[_PlantedPowersColumns[PlantedPowers] | None]
    regime: NDArray[Any]
    omits_logarithms: NDArray[Any]
    proved: NDArray[Any]

class PlantedIrreducible(Record):
    name: str
    """its name."""
    index: Records[int]
    """the same as numbers."""
    dimension: Value
    """its dimension."""
    unit_gamma: Value
    """Γ over the signal."""
    gamma: Value | None
    """Γ."""
    samples: Value | None
    """√dimension/Γ."""
    runtime: Value | None
    """dimension/Γ."""

class _PlantedIrreducibleColumns(Records[_Item]):
    name: NDArray[Any]
    dimension: _Floats
    unit_gamma: _Floats
    gamma: _Floats
    samples: _Floats
    runtime: _Floats

class CurvePoint(Record):
    alpha: float
    """m/d."""
    overlap2: Value | None
    """the squared overlap; a kernel has one only with a target."""
    m: float
    """With d, the samples."""
    mse: Value | None
    """For kernel, amp and bayes, the squared error on a fresh label."""
    misclassification: Value | None
    """For amp and bayes on classes, the rate of errors."""
    overlaps: Records[Value | None]
    """For amp and bayes on several indices, the eigenvalues of the overlap."""
    failure: Value | None
    """From a random start, the chance that the target is not met yet."""

class _CurvePointColumns(Records[_Item]):
    alpha: _Floats
    overlap2: _Floats
    m: _Floats
    mse: _Floats
    misclassification: _Floats
    overlaps: Records[Records[Value | None] | None]
    failure: _Floats

class Transition(Record):
    alpha: Value | None
    """m/d."""
    overlap: str
    """appears or vanishes."""

class _TransitionColumns(Records[_Item]):
    alpha: _Floats
    overlap: NDArray[Any]

class Drift(Record):
    overlap: float
    """the overlap before the step."""
    drift: Value | None
    """its mean change; in the limit, for each unit of α."""

class _DriftColumns(Records[_Item]):
    overlap: _Floats
    drift: _Floats

class KernelDegree(Record):
    degree: int
    """the harmonic degree."""
    dimension: Value | None
    """the number of its harmonics."""
    eigenvalue: Value | None
    """the kernel's eigenvalue."""
    energy: Value | None
    """the label's part at this degree."""

class _KernelDegreeColumns(Records[_Item]):
    degree: NDArray[Any]
    dimension: _Floats
    eigenvalue: _Floats
    energy: _Floats

class Thresholds(Record):
    spinodal: Value | None
    """from here a better state than AMP's exists."""
    information: Value | None
    """from here that state is the best."""
    algorithmic: Value | None
    """from here AMP finds it."""
    weak_information: Value | None
    """from here the best estimate has an overlap."""
    weak: Value | None
    """from here AMP has one."""
    exact_information: Value | None
    """from here some estimate is exact."""
    exact_amp: Value | None
    """from here AMP is exact."""

class _ThresholdsColumns(Records[_Item]):
    spinodal: _Floats
    information: _Floats
    algorithmic: _Floats
    weak_information: _Floats
    weak: _Floats
    exact_information: _Floats
    exact_amp: _Floats

class HardPhase(Record):
    spinodal: Value | None
    """from here a better state than AMP's exists."""
    information: Value | None
    """from here that state is the best."""
    algorithmic: Value | None
    """from here AMP finds it."""
    recovery: str
    """exact or partial, for the better state."""

class _HardPhaseColumns(Records[_Item]):
    spinodal: _Floats
    information: _Floats
    algorithmic: _Floats
    recovery: NDArray[Any]

class Onset(Record):
    alpha: Value | None
    """m/d."""
    directions: int
    """how many more are found."""

class _OnsetColumns(Records[_Item]):
    alpha: _Floats
    directions: NDArray[Any]

class SimulatedPoint(Record):
    d: int
    """the dimension."""
    m: int
    """the samples."""
    trials: int
    """the runs that finished."""
    overlap2: Value | None
    """the mean squared overlap."""
    q10: Value | None
    """its 10% quantile."""
    median: Value | None
    """its median."""
    q90: Value | None
    """its 90% quantile."""
    reached: int | None
    """how many runs reached the level."""
    hitting_time: Value | None
    """the median of the samples until then."""
    hitting_q10: Value | None
    """their 10% quantile."""
    hitting_q90: Value | None
    """their 90% quantile."""
    mse: Value | None
    """For kernel, the squared error on fresh labels, in place of the overlap."""
    training_mse: Value | None
    """For kernel, that on the training labels."""
    signal_to_noise: Value | None
    """For detection, that of the statistic, in place of the overlap."""
    null_mean: Value | None
    """For detection, its mean under the null."""
    null_variance: Value | None
    """For detection, its variance under the null."""

class _SimulatedPointColumns(Records[_Item]):
    d: NDArray[Any]
    m: NDArray[Any]
    trials: NDArray[Any]
    overlap2: _Floats
    q10: _Floats
    median: _Floats
    q90: _Floats
    reached: NDArray[Any]
    hitting_time: _Floats
    hitting_q10: _Floats
    hitting_q90: _Floats
    mse: _Floats
    training_mse: _Floats
    signal_to_noise: _Floats
    null_mean: _Floats
    null_variance: _Floats

class Settings(Record):
    d: int
    """the dimension."""
    degree: int | None
    """the degree."""
    rate: float | None
    """the step size."""
    start: float | None
    """the first overlap."""
    boost: int | None
    """the tensor power steps."""
    boost_degree: int | None
    """their degree."""

class _SettingsColumns(Records[_Item]):
    d: NDArray[Any]
    degree: NDArray[Any]
    rate: _Floats
    start: _Floats
    boost: NDArray[Any]
    boost_degree: NDArray[Any]

class SampledDegree(Record):
    degree: int
    """the degree."""
    xi_norm2: Value | None
    """the signal ‖ξ‖²."""
    xi_norm2_bias: float | None
    """the part of its error that more trials do not lessen."""
    mu: Value | None
    """μ_k."""
    lambda2: Value | None
    """λ_k²."""
    lambda2_bias: float | None
    """the part of its error that more trials do not lessen."""

class _SampledDegreeColumns(Records[_Item]):
    degree: NDArray[Any]
    xi_norm2: _Floats
    xi_norm2_bias: _Floats
    mu: _Floats
    lambda2: _Floats
    lambda2_bias: _Floats

class Check(Record):
    subject: str
    """the case."""
    quantity: str
    """what is compared."""
    predicted: Value | None
    """by the theory."""
    simulated: Value | None
    """by the simulator."""
    z: float | None
    """their difference, in standard errors."""
    allowance: float | None
    """what is allowed for finite size."""
    band: float | None
    """the largest difference that passes."""
    verdict: str
    """pass, fail or inconclusive."""
    rival: float | None
    """what the nearest competing claim predicts."""
    rival_claim: str | None
    """that claim."""

class _CheckColumns(Records[_Item]):
    subject: NDArray[Any]
    quantity: NDArray[Any]
    predicted: _Floats
    simulated: _Floats
    z: _Floats
    allowance: _Floats
    band: _Floats
    verdict: NDArray[Any]
    rival: _Floats
    rival_claim: NDArray[Any]

class JudgedPoint(Record):
    d: int
    """the dimension."""
    m: int
    """the samples."""
    runs: int
    """how many runs were given."""
    overlap2: Value | None
    """their mean squared overlap."""
    mse: Value | None
    """For kernel, their mean error in its place."""
    statistic: Value | None
    """For detection, their mean statistic in its place."""
    predicted: Value | None
    """the same by the theory's curve."""
    simulated: Value | None
    """the same in the claimed experiment."""
    simulated_runs: int
    """how many runs were simulated."""
    corrected_from: int | None
    """the smaller d that stood in, if this one was too dear."""
    z: float | None
    """the difference of the means, in standard errors."""
    allowance: float | None
    """what is allowed for finite size."""
    band: float | None
    """the largest difference that passes."""
    spread: float | None
    """the deviation of the runs over that of the simulated."""
    verdict: str | None
    """pass, fail or inconclusive."""
    first_m: int
    """For a range, its first m."""
    last_m: int
    """For a range, its last m."""

class _JudgedPointColumns(Records[_Item]):
    d: NDArray[Any]
    m: NDArray[Any]
    runs: NDArray[Any]
    overlap2: _Floats
    mse: _Floats
    statistic: _Floats
    predicted: _Floats
    simulated: _Floats
    simulated_runs: NDArray[Any]
    corrected_from: NDArray[Any]
    z: _Floats
    allowance: _Floats
    band: _Floats
    spread: _Floats
    verdict: NDArray[Any]
    first_m: NDArray[Any]
    last_m: NDArray[Any]

class PooledTest(Record):
    subject: str
    """the points."""
    aspect: str
    """mean, spread, ranks or pattern."""
    z: float | None
    """the difference, in standard errors."""
    chance: float
    """a bound on the chance that right runs differ as much."""
    verdict: str
    """pass, fail or inconclusive."""

class _PooledTestColumns(Records[_Item]):
    subject: NDArray[Any]
    aspect: NDArray[Any]
    z: _Floats
    chance: _Floats
    verdict: NDArray[Any]

class Exclusion(Record):
    shift: float
    """the shift of the mean over all tested runs."""
    shift_at_a_point: float
    """that of the mean at any tested point."""
    stray_share: float
    """the share of runs that may end far from the others."""

class _ExclusionColumns(Records[_Item]):
    shift: _Floats
    shift_at_a_point: _Floats
    stray_share: _Floats

class Suspect(Record):
    kind: str
    """the kind of cause, or the fitted name."""
    words: str
    """the cause."""
    fits: bool | None
    """whether the runs pass under it; None if it was too dear to try."""
    value: float | None
    """For a factor or a parameter, its value."""
    low: float | None
    """With a value, the lower end of its 99% interval."""
    high: float | None
    """With a value, the upper end."""
    points: int
    """With a value, how many points were fitted."""

class _SuspectColumns(Records[_Item]):
    kind: NDArray[Any]
    words: NDArray[Any]
    fits: NDArray[Any]
    value: _Floats
    low: _Floats
    high: _Floats
    points: NDArray[Any]

class Complex(HasParts):
    re: Value
    """the real part."""
    im: Value
    """the imaginary part."""

class _ComplexColumns(Records[_Item]):
    re: _Floats
    im: _Floats

class FlowState(Record):
    t: Value | None
    """the time."""
    r: Value | None
    """the size of the correlation."""
    cos: Value | None
    """cos sθ."""
    v: Value | None
    """the squared length across the teacher."""

class _FlowStateColumns(Records[_Item]):
    t: _Floats
    r: _Floats
    cos: _Floats
    v: _Floats

class Condition(Record):
    condition: str
    """a hypothesis of the paper."""
    holds: bool | None
    """whether it holds; None if that is not decided."""

class _ConditionColumns(Records[_Item]):
    condition: NDArray[Any]
    holds: NDArray[Any]

class Escape(Record):
    r0: Value
    """the size of the first correlation."""
    time: Value | None
    """the time to the accuracy."""
    bound: Value | None
    """the theorem's bound, with the constant 1."""

class _EscapeColumns(Records[_Item]):
    r0: _Floats
    time: _Floats
    bound: _Floats

class Proof(Record):
    grade: str
    """certified if it is proved."""
    reason: str
    """the proof, or what is missing from one."""

class _ProofColumns(Records[_Item]):
    grade: NDArray[Any]
    reason: NDArray[Any]

class SurveyedSize(Record):
    N: int
    """the size of a set."""
    M: int
    """the number of frozen weights."""
    never: int
    """how many seeds do not reach the accuracy."""
    chance_in_time: Value | None
    """the chance of reaching it in the time allowed."""
    delta: Quantiles
    """those of δ."""
    r0: Quantiles
    """those of r₀."""
    time: Quantiles
    """those of the time."""
    trials: _SurveyedSeedColumns[SurveyedSeed]
    """each seed's own numbers."""

class _SurveyedSizeColumns(Records[_Item]):
    N: NDArray[Any]
    M: NDArray[Any]
    never: NDArray[Any]
    chance_in_time: _Floats
    delta: _QuantilesColumns[Quantiles | None]
    r0: _QuantilesColumns[Quantiles | None]
    time: _QuantilesColumns[Quantiles | None]
    trials: Records[_SurveyedSeedColumns[SurveyedSeed] | None]

class TeacherEntry(Record):
    re: float
    """the real part."""
    im: float
    """the imaginary part."""

class _TeacherEntryColumns(Records[_Item]):
    re: _Floats
    im: _Floats

class Assumption(Record):
    condition: str
    """a hypothesis of the paper."""
    holds: bool | None
    """whether it holds; None if that is not decided."""
    source: str
    """its number in the paper."""

class _AssumptionColumns(Records[_Item]):
    condition: NDArray[Any]
    holds: NDArray[Any]
    source: NDArray[Any]

class Quantiles(Record):
    q10: Value | None
    """the 10% quantile."""
    median: Value | None
    """the median."""
    q90: Value | None
    """the 90% quantile."""

class _QuantilesColumns(Records[_Item]):
    q10: _Floats
    median: _Floats
    q90: _Floats

class DeepSetsRun(Record):
    run: int
    """its number."""
    loss: str
    """correlation or full."""
    delta: float
    """its δ."""
    diverged: bool
    """whether it ended early."""
    final: DescentState
    """its last state."""
    trajectory: _DescentStateColumns[DescentState]
    """states along the way."""

class _DeepSetsRunColumns(Records[_Item]):
    run: NDArray[Any]
    loss: NDArray[Any]
    delta: _Floats
    diverged: NDArray[Any]
    final: _DescentStateColumns[DescentState | None]
    trajectory: Records[_DescentStateColumns[DescentState] | None]

class FormulaInD(HasFormula):
    formula: Formula
    """the exact formula in d."""
    latex: str
    """the same in LaTeX."""
    leading_term: Formula
    """its leading term as d → ∞."""
    leading_latex: str
    """the same in LaTeX."""

class _FormulaInDColumns(Records[_Item]):
    formula: NDArray[Any]
    latex: NDArray[Any]
    leading_term: NDArray[Any]
    leading_latex: NDArray[Any]

class Term(Record):
    power: int
    """the power of the variable."""
    coefficient: Value
    """its coefficient."""

class _TermColumns(Records[_Item]):
    power: NDArray[Any]
    coefficient: _Floats

class TermInD(Record):
    power: int
    """the power of the variable."""
    coefficient: FormulaInD
    """its coefficient."""

class _TermInDColumns(Records[_Item]):
    power: NDArray[Any]
    coefficient: _FormulaInDColumns[FormulaInD | None]

class TensorWeight(Record):
    traces: int
    """j, the number of identities."""
    weight: Value
    """w_j."""

class _TensorWeightColumns(Records[_Item]):
    traces: NDArray[Any]
    weight: _Floats

class TensorWeightInD(Record):
    traces: int
    """j, the number of identities."""
    weight: FormulaInD
    """w_j."""

class _TensorWeightInDColumns(Records[_Item]):
    traces: NDArray[Any]
    weight: _FormulaInDColumns[FormulaInD | None]

class TableName(Record):
    name: str
    """what table() takes."""
    title: str
    """the table's title."""
    sampled: bool
    """whether it holds sampled values."""

class _TableNameColumns(Records[_Item]):
    name: NDArray[Any]
    title: NDArray[Any]
    sampled: NDArray[Any]

class LargeD(HasFormula):
    formula: Formula
    """constant × d^power."""
    constant: Value | None
    """the constant."""
    power: float | None
    """the power of d."""
    method: str
    """formula, or measured for a fitted slope."""
    order: int | None
    """the k of the λ_k² behind the formula."""
    power_error: float
    """If it is measured, the power's error."""
    is_bound: bool
    """If the signal may be larger, True."""

class _LargeDColumns(Records[_Item]):
    formula: NDArray[Any]
    constant: _Floats
    power: _Floats
    method: NDArray[Any]
    order: NDArray[Any]
    power_error: _Floats
    is_bound: NDArray[Any]

class LeastSamples(Record):
    degree: int
    """the sample-wise degree t."""
    least_samples: int | None
    """the least m with χ² ≥ 1, if the errors leave one integer."""
    samples: Value | None
    """the same at any size."""
    samples_bounds: Bounds
    """its range."""

class _LeastSamplesColumns(Records[_Item]):
    degree: NDArray[Any]
    least_samples: NDArray[Any]
    samples: _Floats
    samples_bounds: _BoundsColumns[Bounds | None]

class PlannedMethod(Record):
    key: str
    """a name for programs."""
    name: str
    """a name for people."""
    algorithm: str
    """what simulate() calls it."""
    samples: Value | None
    """the samples that it needs."""
    memory_bytes: float | None
    """the memory of one run."""
    setup: AnyRecord
    """what was assumed, in words."""
    warning: str | None
    """how far its curve holds."""
    unavailable: str | None
    """why it has no samples."""
    is_bound: bool
    """whether it is the bound on all algorithms, and none that can be run."""

class _PlannedMethodColumns(Records[_Item]):
    key: NDArray[Any]
    name: NDArray[Any]
    algorithm: NDArray[Any]
    samples: _Floats
    memory_bytes: _Floats
    setup: _AnyRecords[AnyRecord | None]
    warning: NDArray[Any]
    unavailable: NDArray[Any]
    is_bound: NDArray[Any]

class PlantedPowers(Record):
    n: float
    """the power of n."""
    k: float
    """the power of k."""
    m: float
    """the power of m."""
    degree: float
    """the power of D."""

class _PlantedPowersColumns(Records[_Item]):
    n: _Floats
    k: _Floats
    m: _Floats
    degree: _Floats

class SurveyedSeed(Record):
    seed: int
    """the seed of its weights, teacher and start."""
    delta: Value | None
    """δ = 1 − ‖P_A h*‖²."""
    r0: Value | None
    """r₀ at its start."""
    time: Value | None
    """the time to the accuracy, if that is reached."""

class _SurveyedSeedColumns(Records[_Item]):
    seed: NDArray[Any]
    delta: _Floats
    r0: _Floats
    time: _Floats

class DescentState(Record):
    step: int
    """the step."""
    r: float | None
    """the size of the correlation."""
    cos: float | None
    """cos sθ."""
    v: float | None
    """the squared length across the teacher."""
    flow_r: Value | None
    """r in the flow from the same start."""
    flow_cos: Value | None
    """cos sθ there."""
    flow_v: Value | None
    """v there."""

class _DescentStateColumns(Records[_Item]):
    step: NDArray[Any]
    r: _Floats
    cos: _Floats
    v: _Floats
    flow_r: _Floats
    flow_cos: _Floats
    flow_v: _Floats
