"""One case of the audit: it asks the program, and holds each answer against what a judge knows."""

import json
import os
import random
import resource
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

import mpmath

Json = Any
Real = Any  # An int, a float, a Fraction, a decimal string or an mpf.
NOT_REACHED = 3
CPU_LIMIT = 120  # Seconds. The built-in limits on work must end a run long before this.
MEMORY_LIMIT = 2_000_000  # Kilobytes.
BITS = 4000  # More than the 1000 digits that can be asked for.


class Unanswered(Exception):
    """Ends a case whose question got no result."""


class Undecided(Exception):
    """Ends a case whose judge cannot reach the truth. What was judged until then still counts."""


def exactly(x: Real) -> Any:
    with mpmath.workprec(BITS):
        return mpmath.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else mpmath.mpf(x)


def distance(a: Real, b: Real) -> Any:
    with mpmath.workprec(BITS):
        return abs(exactly(a) - exactly(b))


@dataclass
class Case:
    """The counts are of: numbers that were judged; those of them where the judge's own error is at
    most gegen's, so that the check is `sharp`; proofs and headlines; and invariances."""

    program: str
    audit: str
    seed: int
    words: list[str] = field(default_factory=list)
    status: int = 0
    seconds: float = 0
    faults: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    remark: str = ""

    def __post_init__(self) -> None:
        self.rng = random.Random(f"{self.audit} {self.seed}")

    def run(self, words: list[str]) -> tuple[int, Json, float]:
        """The status, the JSON or else the message, and the CPU time."""
        limited = ["sh", "-c", f'ulimit -t {CPU_LIMIT}; exec "$@"', "sh", self.program]
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as messages:
            child = subprocess.Popen(
                [*limited, *words, "--format", "json"], stdout=out, stderr=messages
            )
            _, ending, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(ending)
            # A child starts with the peak of the process that made it.
            own_peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            if usage.ru_maxrss > max(MEMORY_LIMIT, own_peak):
                self.faults.append(f"{usage.ru_maxrss // 1000} MB for {shlex.join(words)}")
            out.seek(0)
            messages.seek(0)
            text = out.read()
            answer = json.loads(text) if text else messages.read().strip()
        return child.returncode, answer, usage.ru_utime + usage.ru_stime

    def ask(self, *words: object) -> Json:
        """The case's one question, which is valid. What comes with status 3 is judged too."""
        self.words = [str(word) for word in words]
        self.status, answer, self.seconds = self.run(self.words)
        if isinstance(answer, str):
            raise Unanswered(answer)
        return answer

    def ask_again(self, *words: object) -> Json:
        """The same question in another form; None if that was not reached at all."""
        typed = [str(word) for word in words]
        status, answer, _ = self.run(typed)
        if status not in (0, NOT_REACHED):
            self.faults.append(f"status {status} from {shlex.join(typed)}: {str(answer)[:200]}")
        return None if isinstance(answer, str) else answer

    def encloses(self, name: str, number: Json, truth: Real, doubt: Real = 0) -> None:
        """The truth, which the judge knows to within `doubt`, lies inside the number's error bar,
        and within one unit of its last digit. A null is not judged: use `proves` for that."""
        if number is None:
            return
        error, printed = exactly(number["error"]), Decimal(number["decimal"])
        self.counts["numbers"] += 1
        self.counts["sharp"] += exactly(doubt) <= error or error == 0
        gap = distance(number["decimal"], truth) - exactly(doubt)
        unit = exactly(f"1e{printed.as_tuple().exponent}")
        has_digits = printed != 0 and number["grade"] != "sampled"
        # The gap is rounded to the judge's precision, which may be that of a double.
        if gap > (min(error, unit) if has_digits else error) * (1 + 1e-12):
            known = f"{mpmath.nstr(exactly(truth), 20)} ± {mpmath.nstr(exactly(doubt), 2)}"
            self.faults.append(f"{name} is {known}, not {shown(number)}")

    def agree(self, name: str, first: Json, second: Json, factor: Real = 1) -> None:
        """By an invariance, the second number is `factor` times the first."""
        if first is None or second is None:
            return
        self.counts["invariances"] += 1
        with mpmath.workprec(BITS):
            gap = distance(exactly(first["decimal"]) * exactly(factor), second["decimal"])
            allowed = exactly(first["error"]) * abs(exactly(factor)) + exactly(second["error"])
            if gap > allowed + abs(exactly(second["decimal"])) * mpmath.ldexp(1, 10 - BITS):
                self.faults.append(f"{name}: {factor} × {shown(first)} is not {shown(second)}")

    def proves(self, holds: bool, otherwise: str) -> None:
        """A proof, a headline, a bound or an exact value, which the judge has decided by itself."""
        self.counts["proofs"] += 1
        if not holds:
            self.faults.append(otherwise)

    @property
    def verdict(self) -> str:
        if self.faults:
            return "wrong"
        return {0: "answered", NOT_REACHED: "not reached"}.get(self.status, "failed")


def shown(number: Json) -> str:
    return f"{number['decimal']} ± {number['error']} ({number['grade']})"


@dataclass(frozen=True)
class Audit:
    """`judge` draws a question from case.rng, asks it and judges the answer. A full run has
    `cases` of them."""

    name: str
    cases: int
    judge: Callable[[Case], None]
