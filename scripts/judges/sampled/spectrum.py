"""`simulate spectrum` on the models of judges.formulas, against the judges of `spectrum` and
`exponents`."""

import math

import numpy as np

from judges import formulas
from judges.case import Case
from judges.expressions import Expr, Values
from judges.single_index import claims
from judges.single_index.exponents import has_mean
from judges.single_index.hermite import hermite_means
from judges.single_index.signals import peeled, signals, with_appeal


def saturates(question: formulas.Question) -> bool:
    """Whether doubles merge labels without noise that differ, which the manual excepts."""
    g, d = np.linspace(-5, 5, 1001), question.d

    def ties(f: Expr) -> Values:
        y = f.at(g, math.sqrt(d) + 5, d)
        return abs(np.diff(y)) <= 2.0**-44 * abs(y[1:])

    labels = [one.location for _, one in question.model.components() if one.law == "exact"]
    return any((ties(f) & ~ties(peeled(f))).sum() > 2 for f in labels)


def judge(case: Case) -> None:
    rng, question = case.rng, formulas.question(case.rng)
    last, trials, m = (
        rng.choice([2, 4]),
        rng.choice([2, 4, 16]),
        rng.choice([16, 50, 120, 300, 5000, 20000]),
    )
    options = ["--max-degree", last, "--trials", trials, "-m", m, "--seed", case.seed]
    rows = case.ask("simulate", "spectrum", *question.words(), *options, "--threads", 1)["degrees"]
    in_limit = claims.has_limit(question) and rng.random() < 0.7

    def hear(level: int) -> None:
        if in_limit and has_mean(question.model):
            means = hermite_means(question.model, last, level)
            for k in filter(means.is_decided, range(1, last + 1)):
                case.encloses(f"μ_{k}", rows[k - 1]["mu"], *means[k])
        if saturates(question):
            return
        key = "lambda2" if in_limit else "xi_norm2"
        known = signals(question, math.inf if in_limit else question.d, last, level)
        for k in range(1, last + 1):
            case.encloses(f"{key} at degree {k}", rows[k - 1][key], *known[k])

    with_appeal(case, hear)
