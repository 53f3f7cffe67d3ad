"""`evaluate`: the links of judges.formulas in every spelling, inside the other functions of the
language, with several indices, r, d and noise, at kinks and at huge and tiny points. The judge
evaluates the tree itself, in fractions where it can and else in mpmath at two precisions."""

import math
import random
from collections.abc import Callable
from fractions import Fraction
from types import SimpleNamespace

import mpmath as mp

from judges import formulas
from judges.case import Audit, Case
from judges.exact.forms import Number, holds, real, rounding
from judges.expressions import FUNCTIONS, MPMATH, Expr, G, Speller

POINTS = ["0", "1", "-1", "0.3", "0.5", "0.8", "1.5", "2", "-0.7", "-1.2", "2.5", "3", "-5"]
POINTS += ["12", "-40", "1000", "1e-9", "-1e-30", "0.500000001"]
HALF = Fraction(1, 2)


def softplus(x: Number) -> Number:
    return max(x, 0) + mp.log1p(mp.exp(-abs(x)))


def gelu_by_tanh(x: Number) -> Number:
    return x * mp.sigmoid(2 * mp.sqrt(2 / mp.pi) * (x + real("0.044715") * x**3))


# Each is given an mpf, and is continuous.
AROUND: dict[str, Callable[[Number], Number]] = {
    "tan(@)": mp.tan,
    "np.sinh(@) - 2*cosh(@)": lambda x: mp.sinh(x) - 2 * mp.cosh(x),
    "sech(@)": mp.sech,
    "erfc(@)": mp.erfc,
    "norm.pdf(@)": mp.npdf,
    "norm.logcdf(@)": lambda x: mp.log1p(-mp.ncdf(-x)) if x > 0 else mp.log(mp.ncdf(x)),
    "log2(2 + abs(@)) * log10(3 + @^2)": lambda x: mp.log(2 + abs(x), 2) * mp.log10(3 + x * x),
    "asin(@/(1 + |@|))": lambda x: mp.asin(x / (1 + abs(x))),
    "acos(cos(@)/2)": lambda x: mp.acos(mp.cos(x) / 2),
    "acosh(2 + @²)": lambda x: mp.acosh(2 + x * x),
    "atanh(sin(@)/2)": lambda x: mp.atanh(mp.sin(x) / 2),
    "atan2(0.5, @)": lambda x: mp.atan2(0.5, x),
    "hypot(@, 3)": lambda x: mp.hypot(x, 3),
    "logaddexp(@, 1)": lambda x: 1 + softplus(x - 1),
    "logsumexp([@, 0, 2*@])": lambda x: mp.log1p(mp.exp(x) + mp.exp(2 * x)),
    "softmax([@, 1])[0]": lambda x: mp.sigmoid(x - 1),
    "np.sinc(@/7)": lambda x: mp.sincpi(x / 7),
    "2^@": lambda x: 2**x,
    "H(5, @)": lambda x: 32 * x**5 - 160 * x**3 + 120 * x,
    "np.polyval([2, 0, -1, 3], @)": lambda x: 2 * x**3 - x + 3,
    "sum(@^i/i, i=1..4)": lambda x: x + x**2 / 2 + x**3 / 3 + x**4 / 4,
    "F.softplus(@, beta=2)": lambda x: softplus(2 * x) / 2,
    "F.logsigmoid(@)": lambda x: -softplus(-x),
    "F.mish(@)": lambda x: x * mp.tanh(softplus(x)),
    "jax.nn.gelu(@)": gelu_by_tanh,
    "F.celu(@, alpha=2)": lambda x: x if x > 0 else 2 * mp.expm1(x / 2),
    "nn.ELU(0.5)(@)": lambda x: x if x > 0 else mp.expm1(x) / 2,
    "F.relu6(@)": lambda x: min(max(x, 0), 6),
    "F.hardswish(@)": lambda x: x * min(max(x + 3, 0), 6) / 6,
    "F.hardtanh(@)": lambda x: min(max(x, -1), 1),
    "F.softsign(@)": lambda x: x / (1 + abs(x)),
    "F.tanhshrink(@)": lambda x: x - mp.tanh(x),
    "F.softshrink(@)": lambda x: mp.sign(x) * max(abs(x) - 0.5, 0),
    "tf.nn.leaky_relu(@)": lambda x: x if x > 0 else x / 5,
}
# Each is given a fraction, and jumps.
STEPS: dict[str, Callable[[Fraction], Fraction | int]] = {
    "round(@)": round,
    "std::round(@)": lambda x: math.trunc(x + (HALF if x > 0 else -HALF)),
    "Math.round(@)": lambda x: math.floor(x + HALF),
    "trunc(@) + ceil(@)/4": lambda x: math.trunc(x) + Fraction(math.ceil(x), 4),
    "@ % 0.4 + @ // 0.3": lambda x: x % Fraction("0.4") + x // Fraction("0.3"),
    "fmod(@, 0.4)": lambda x: x - Fraction("0.4") * math.trunc(x / Fraction("0.4")),
    "heaviside(@) + 2*step(@)": lambda x: HALF if x == 0 else 3 * (x > 0),
    "(0 < @ <= 1) or (@ == 3)": lambda x: int(0 < x <= 1 or x == 3),
    "argmax([@, 1, @^2])": lambda x: max(range(3), key=[x, Fraction(1), x * x].__getitem__),
    "F.hardshrink(@)": lambda x: x * (abs(x) > HALF),
}
FRACTIONS = SimpleNamespace(
    where=lambda condition, a, b: Fraction(a if condition else b),
    floor=lambda x: Fraction(math.floor(x)),
    sign=lambda x: Fraction((x > 0) - (x < 0)),
)
KEEP_FRACTIONS = ["+", "-", "*", "/", "^", "neg", "abs", "sign", "relu", "leaky_relu", ">", "max"]
KEEP_FRACTIONS += ["where", "clip", "floor"]


class LostInRounding(Exception):
    """Two numbers that were subtracted or compared agree in most of the judge's digits."""


def require_apart(a: Number, b: Number) -> None:
    if a and abs(a - b) <= abs(a) * mp.mpf(10) ** (-mp.mp.dps // 2):
        raise LostInRounding


def evaluated(f: Expr, variables: dict[str, Fraction]) -> Number:
    """A fraction or an mpf."""
    if f.op == "typed":
        return evaluated(f.args[0], variables)
    if not f.args:
        return f.value if f.op == "number" else variables[f.op]
    args = [evaluated(arg, variables) for arg in f.args]
    decides = args[: 2 if f.op == "where" else None]
    if f.op == "where" and all(isinstance(x, Fraction) for x in decides):
        return args[2 if args[0] > args[1] else 3]
    if f.op in KEEP_FRACTIONS and all(isinstance(x, Fraction) for x in args):
        return FUNCTIONS[f.op].value(FRACTIONS, *args)
    args = [real(x) for x in args]
    if f.op in ("+", "-", ">", "where"):
        require_apart(args[0], -args[1] if f.op == "+" else args[1])
    return FUNCTIONS[f.op].value(MPMATH, *args)


def draw_formula(rng: random.Random) -> tuple[Expr, int]:
    """With the number of its indices."""
    f, indices = formulas.link(rng, rng.randint(1, 3), rng.random() < 0.2), 1
    if rng.random() < 0.2:
        f, indices = f.of(Expr("g1")) * formulas.link(rng, 1).of(Expr("g2") - Expr("g1")), 2
    if rng.random() < 0.15:
        f = f + Expr("noise") * "0.3"
    return f, indices


def judge(case: Case) -> None:
    rng, kind = case.rng, case.rng.random()
    f, indices = draw_formula(rng)
    around = rng.choice(list(AROUND)) if kind < 0.4 else "@"
    if kind > 0.88:
        f, indices, around = (
            rng.choice([G, G * 5, G - "0.3", G**2 * "0.5"]),
            1,
            rng.choice(list(STEPS)),
        )
    speller = Speller(formulas.spelling(rng))
    text = speller.whole(around.replace("@", f"({speller.spell(f)})"))
    digits = rng.choices([15, 2, 50, 1000], [60, 5, 32, 3])[0]
    given = {"d": rng.choice(["2", "7", "100", "1e12"]), "r": rng.choice(["0.1", "2.5", "1e6"])}
    given["noise"] = rng.choice(["-1.5", "0", "1e-7"])
    names = ["g1", "g2"] if indices == 2 else ["g"]
    points = [[rng.choice([*POINTS, repr(rng.gauss(0, 2))]) for _ in names] for _ in range(4)]

    def truth(point: list[str], places: int) -> Number:
        typed = given | dict(zip(names, point, strict=True))
        with mp.workdps(places):
            x = evaluated(f, {name: Fraction(value) for name, value in typed.items()})
            return STEPS[around](x) if around in STEPS else AROUND.get(around, real)(real(x))

    options = ["--at=" + ",".join(x for point in points for x in point), "--digits", digits]
    options += ["-d", given["d"], "-r", given["r"], f"--noise={given['noise']}"]
    answer = case.ask("evaluate", text, *options)
    for point, row in zip(points, answer["points"], strict=True):
        try:
            rough, fine = truth(point, 2 * digits + 100), truth(point, 2 * digits + 200)
        except (LostInRounding, OverflowError):
            continue
        with mp.workdps(2 * digits + 200):
            doubt = abs(real(rough) - real(fine)) + rounding(fine)
            holds(case, f"the value at {point}", row["value"], real(fine), doubt)
    if rng.random() < 0.3 and (again := case.ask_again("evaluate", answer["reading"], *options)):
        for first, second in zip(answer["points"], again["points"], strict=True):
            case.agree("the value of the reading", first["value"], second["value"])


AUDITS = [Audit("evaluate", 500, judge)]
