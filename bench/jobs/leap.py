"""The growth of the cost. There is no baseline, so each row is against a smaller case."""

from collections.abc import Iterator

from harness import Row, gegen


def product(letter: str, count: int) -> str:
    return "*".join(f"{letter}{i}" for i in range(1, count + 1))


def rows() -> Iterator[Row]:
    small, large = (
        gegen("leap", f"x1 + {product('x', size)}", "--input", "hypercube") for size in (16, 20)
    )
    yield Row(
        "hypercube: 20 coordinates, against 16 scaled by P·2^P",
        large.cpu_seconds,
        small.cpu_seconds * 20 * 2**4 / 16,
        0.9,
        large.json["sq_leap"] == 19,
    )
    for indices in range(2, 7):
        for name, model in [
            ("polynomial", product("g", indices)),
            ("sampled", f"g1 + sign({product('g', indices)})"),
        ]:
            yield Row(
                f"leap, {indices} indices, {name}, against the checker's limit",
                gegen("leap", model).cpu_seconds,
                30,
                3,
            )
