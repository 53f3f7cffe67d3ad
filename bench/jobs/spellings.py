"""Functions that are written out, against their names."""

from collections.abc import Iterator

from harness import Row, Run, in_turns, median_of, program

SPELLINGS = [
    ("gelu(g)", "g/2*(erf(g/sqrt(2)) + 1)"),
    ("jax.nn.gelu(g)", "0.5*g*(1 + tanh(sqrt(2/pi)*(g + 0.044715*g^3)))"),
    ("tanh(20*g)", "(exp(20*g) - exp(-20*g))/(exp(20*g) + exp(-20*g))"),
    ("sigmoid(1000*g)", "exp(1000*g)/(1 + exp(1000*g))"),
    ("sigmoid(30*g)", "where(g >= 0, 1/(1 + exp(-30*g)), exp(30*g)/(1 + exp(30*g)))"),
    ("softplus(g)", "-log(1/(1 + exp(g)))"),
    ("mish(g)", "g*tanh(log(1 + exp(g)))"),
    ("relu(g)", "(g + sqrt(g^2))/2"),
]
AT_MOST_THREE_TIMES = 1 / 3


def digits(run: Run) -> list[str]:
    return [row["xi_norm2"]["decimal"] for row in run.json["degrees"]]


def rows() -> Iterator[Row]:
    for pair in SPELLINGS:
        runs = in_turns(*(program("predict", model, "-d", 100) for model in pair))
        named, written = map(median_of, runs)
        yield Row(
            f"predict, {pair[0]} written out",
            written.cpu_seconds,
            named.cpu_seconds,
            AT_MOST_THREE_TIMES,
            digits(written) == digits(named),
        )
