"""From the norms of each Γ to the alignments, with the judge's own error carried as a range."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from judges.case import Case, Json, shown

Array = Any
Range = tuple[float, float]
COSTS = ("samples", "runtime")
NORMS = ("trace", "frobenius", "operator")


@dataclass(frozen=True)
class Gamma:
    dimension: int
    trace: float
    frobenius: float
    operator: float
    doubt: float  # Of each norm.

    @staticmethod
    def of(dimension: int, eigenvalues: Array, doubt: float) -> "Gamma":
        norms = eigenvalues.sum(), np.linalg.norm(eigenvalues), eigenvalues.max()
        return Gamma(dimension, float(norms[0]), float(norms[1]), float(norms[2]), float(doubt))

    def cost(self, key: str) -> Range:
        if key == "samples":
            return over(math.sqrt(self.dimension), self.frobenius, self.doubt)
        return over(self.dimension, self.operator, self.doubt)


def over(top: float, bottom: float, doubt: float) -> Range:
    low, high = (top / end if end > 0 else math.inf for end in (bottom + doubt, bottom - doubt))
    return low, high


def least(ranges: Iterable[Range]) -> Range:
    lows, highs = zip((math.inf, math.inf), *ranges, strict=True)
    return min(lows), min(highs)


def largest(ranges: Iterable[Range]) -> Range:
    lows, highs = zip(*ranges, strict=True)
    return max(lows), max(highs)


@dataclass
class Spectrum:
    """The Γ of the irreducibles, by rising degree if they have one. `rest` bounds Σ ‖Γ‖_F²/n over
    those that are left out, and none of them costs less than `floors` says."""

    gammas: list[Gamma]
    trivial: Gamma
    rest: float = 0
    floors: dict[str, float] = field(default_factory=dict)

    def cost(self, key: str) -> Range:
        if key in COSTS:
            beyond = self.floors.get(key, math.inf), math.inf
            return least([beyond, *(gamma.cost(key) for gamma in self.gammas)])
        every = [self.trivial, *self.gammas]
        low = sum(max(g.frobenius - g.doubt, 0) ** 2 / g.dimension for g in every)
        high = sum((g.frobenius + g.doubt) ** 2 / g.dimension for g in every) + self.rest
        return over(1, high**0.5, 0)[0], over(1, low**0.5, 0)[0]


def judge_cost(case: Case, name: str, number: Json, truth: Range, may_lack: bool = False) -> None:
    """A cost may be null only where the judge sees no signal, or where the answer says why."""
    low, high = truth
    if number is None:
        if not may_lack and case.status == 0:
            case.proves(high == math.inf, f"{name} is {low}, not null")
    elif high < 2 * low:
        case.encloses(name, number, (low + high) / 2, (high - low) / 2 + 1e-15 * high)
    elif low < math.inf:
        value, error = float(number["decimal"]), float(number["error"])
        holds = value + error >= low * (1 - 1e-14) and value - error <= high
        case.proves(holds, f"{name} lies in {truth}, and is not {shown(number)}")
    else:
        case.proves(False, f"{name} is infinite, not {shown(number)}")


def judge_row(case: Case, row: Json, gamma: Gamma) -> None:
    name = f"Γ of {row['name'] or row['degree']}"
    case.proves(int(row["dimension"]["exact"]) == gamma.dimension, f"{name}: the dimension")
    for key in NORMS:
        case.encloses(f"{name}: {key}", row[key], getattr(gamma, key), gamma.doubt)
    for key in COSTS:
        judge_cost(case, f"{name}: {key}", row[key], gamma.cost(key), may_lack=True)


def judge_by_degrees(case: Case, answer: Json, truth: Spectrum) -> None:
    """`align`, for a group whose irreducibles have degrees."""
    for row in answer["irreps"]:
        if row["degree"] <= len(truth.gammas):
            judge_row(case, row, truth.gammas[row["degree"] - 1])
    for key, best in zip(COSTS, (answer["sample_optimal"], answer["runtime_optimal"]), strict=True):
        if best["degree"] is None:
            judge_cost(case, key, answer[key], truth.cost(key))
        elif best["degree"] <= len(truth.gammas):
            own = truth.gammas[best["degree"] - 1].cost(key)
            named = [j for j in [best["degree"], *best["within_error"]] if j <= len(truth.gammas)]
            low = min(truth.gammas[j - 1].cost(key)[0] for j in named)
            rivals = [row for row in answer["irreps"] if row["degree"] in best["within_error"]]
            if best["search_complete"] and all(row[key] for row in rivals):
                judge_cost(case, key, answer[key], truth.cost(key))
            else:
                bound = min(low, own[0]), own[1]
                judge_cost(case, key, answer[key], bound)
            if best["search_complete"]:
                case.proves(low <= truth.cost(key)[1], f"{key}: another degree than {named} wins")
    pairs = answer["pair_samples"]
    judge_cost(case, "M", pairs, truth.cost("pair_samples"), may_lack=bool(answer["notes"]))
    case.encloses("Γ_0", answer["invariant_signal"], truth.trivial.trace, truth.trivial.doubt)
