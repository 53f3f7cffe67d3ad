"""The functions and methods of NumPy and PyTorch that act on whole arrays."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy

from gegen._elementwise import where
from gegen._terms import Term
from gegen._traced import Traced, apply, cells_of, elementwise, is_tensor, refuse

Function = Callable[..., Any]


def reduction(combine: Callable[[list[Term]], Term], default_axis: int | None = None) -> Function:
    def function(
        x: Any,
        axis: Any = default_axis,
        *,
        dim: Any = None,
        keepdims: bool = False,
        keepdim: bool = False,
    ) -> Traced:
        cells = cells_of(x)
        chosen = axis if dim is None else dim
        axes = list(range(cells.ndim) if chosen is None else numpy.atleast_1d(chosen))
        moved = numpy.moveaxis(cells, axes, range(-len(axes), 0))
        result = numpy.empty(moved.shape[: cells.ndim - len(axes)], object)
        for place in numpy.ndindex(result.shape):
            terms = list(moved[(*place, ...)].flat)
            if not terms:
                raise ValueError("a reduction has no entries")
            result[place] = combine(terms)
        return Traced(numpy.expand_dims(result, tuple(axes)) if keepdims or keepdim else result)

    return function


def total(terms: list[Term]) -> Term:
    return reduce(Term.__add__, terms).as_number()


def folded(head: str) -> Callable[[list[Term]], Term]:
    return lambda terms: reduce(lambda a, b: Term(head, a, b), terms)


def over_all(head: str) -> Callable[[list[Term]], Term]:
    return lambda terms: Term(head, *terms) if len(terms) > 1 else terms[0]


def position(head: str) -> Callable[[list[Term]], Term]:
    return lambda terms: Term(head, *terms) if len(terms) > 1 else Term("*", 0, terms[0])


def logical(head: str) -> Callable[[list[Term]], Term]:
    return lambda terms: folded(head)([Term("!=", term.as_number(), 0) for term in terms])


class Extremum(NamedTuple):
    values: Traced
    indices: Traced


def extremum(name: str, is_torch: bool = False) -> Function:
    """Along a dim, PyTorch gives the positions too; given a second tensor, it compares the two."""

    def function(x: Any, *rest: Any, **keywords: Any) -> Any:
        if rest and (isinstance(rest[0], Traced) or is_tensor(rest[0])):
            return apply(name + "imum", x, *rest, **keywords)
        values = apply("a" + name, x, *rest, **keywords)
        if "dim" in keywords or (is_torch and (rest or "axis" in keywords)):
            return Extremum(values, apply("arg" + name, x, *rest, **keywords))
        return values

    return function


def norm(x: Any, ord: Any = None, axis: Any = None, *, p: Any = None, **keywords: Any) -> Any:
    order = ord if p is None else p
    along = keywords.get("dim", axis)
    if numpy.ndim(along) > 0 or (along is None and x.ndim > 1):
        raise ValueError("the norm of a matrix is not traced")
    if order in (None, 2, "fro"):
        return apply("sqrt", apply("sum", x**2, axis, **keywords))
    if order == numpy.inf:
        return apply("amax", abs(x), axis, **keywords)
    if not 0 < order < numpy.inf:
        refuse(f"the norm of order {order} cannot be traced")
    return apply("sum", abs(x) ** order, axis, **keywords) ** (1 / order)


def softmax(x: Any, dim: int, _stacklevel: int = 0) -> Any:
    return apply("exp", x) / apply("sum", apply("exp", x), dim, keepdims=True)


def rearranging(function: Function, arrays: int = 1) -> Function:
    """NumPy's own function on the terms, for one that only moves, adds and multiplies."""

    def on_terms(*arguments: Any, **keywords: Any) -> Traced:
        if "dim" in keywords:
            keywords["axis"] = keywords.pop("dim")
        return Traced(function(*map(cells_of, arguments[:arrays]), *arguments[arrays:], **keywords))

    return on_terms


def joining(function: Function) -> Function:
    return lambda arrays, *rest, **keywords: rearranging(
        lambda *more, **named: function([cells_of(x) for x in arrays], *more, **named), 0
    )(*rest, **keywords)


def converted(x: Any, dtype: Any = None, **_: Any) -> Any:
    """Also takes PyTorch's types and devices. All floats count as real numbers."""
    name = getattr(dtype, "__name__", str(dtype)).removeprefix("torch.")
    if name.startswith("bool"):
        return elementwise(lambda term: term if term.is_condition else Term("!=", term, 0), x)
    if name in ("int8", "int16") and not all(term.is_condition for term in cells_of(x).flat):
        refuse(f"{name} wraps around; convert to int")
    if name.startswith(("int", "long")):
        return elementwise(lambda t: t.as_number() if t.is_condition else Term("trunc", t), x)
    if name.startswith(("float", "double", "half", "bfloat")) or isinstance(dtype, Traced):
        return elementwise(Term.as_number, x)
    if name != "None" and not name.startswith(("cpu", "cuda", "mps")):
        refuse(f"a conversion to {name} cannot be traced")
    return x


def filled(x: Any, fill_value: Any, dtype: Any = None, **_: Any) -> Any:
    if dtype is None and all(term.is_condition for term in cells_of(x).flat):
        dtype = bool
    return converted(elementwise(lambda _, value: value, x, fill_value), dtype)


def select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    for condition, choice in reversed(list(zip(condlist, choicelist, strict=True))):
        default = elementwise(where, condition, choice, default)
    return default


def piecewise(x: Any, condlist: Any, funclist: Any) -> Any:
    """Unlike in select, the last condition that holds counts."""
    conditions = list(condlist) if isinstance(condlist, list | tuple) else [condlist]
    pieces = [piece(x) if callable(piece) else piece for piece in funclist]
    default = pieces.pop() if len(pieces) == len(conditions) + 1 else 0
    return select(conditions[::-1], pieces[::-1], default)


def dropout(x: Any, p: float = 0.5, training: bool = True, inplace: bool = False) -> Any:
    if training and p > 0:
        refuse("in training, dropout draws its own random numbers: call .eval() first")
    return x


def linear(input: Any, weight: Any, bias: Any = None) -> Any:
    product = apply("matmul", input, Traced(cells_of(weight).T))
    return product if bias is None else product + bias


def reshape(cells: Any, *shape: Any) -> Any:
    return cells.reshape(*shape)


def squeeze(cells: Any, axis: int | None = None) -> Any:
    """PyTorch leaves a longer axis as it is, where NumPy fails."""
    return cells.squeeze(axis) if axis is None or cells.shape[axis] == 1 else cells


FUNCTIONS: dict[str, Function] = {
    "sum": reduction(total),
    "prod": reduction(lambda terms: folded("*")(terms).as_number()),
    "mean": reduction(lambda terms: Term("/", total(terms), len(terms))),
    "amax": reduction(over_all("max")),
    "amin": reduction(over_all("min")),
    "argmax": reduction(position("argmax")),
    "argmin": reduction(position("argmin")),
    "all": reduction(logical("logical_and")),
    "any": reduction(logical("logical_or")),
    "logsumexp": reduction(lambda terms: Term("log", total([Term("exp", t) for t in terms]))),
    "add.reduce": reduction(total, 0),
    "multiply.reduce": reduction(folded("*"), 0),
    "maximum.reduce": reduction(over_all("max"), 0),
    "minimum.reduce": reduction(over_all("min"), 0),
    "max": extremum("max"),
    "min": extremum("min"),
    "torch.max": extremum("max", is_torch=True),
    "torch.min": extremum("min", is_torch=True),
    "norm vector_norm": norm,
    "softmax": softmax,
    "matmul mm mv": rearranging(numpy.matmul, 2),
    **{
        name: rearranging(getattr(numpy, name), 2)
        for name in ("dot", "inner", "outer", "tensordot")
    },
    "einsum": lambda path, *x: Traced(numpy.einsum(path, *map(cells_of, x))),
    "linear": linear,
    **{
        name: rearranging(getattr(numpy, name))
        for name in ("cumsum", "cumprod", "ravel", "expand_dims", "atleast_1d", "atleast_2d")
    },
    "reshape view": rearranging(reshape),
    "squeeze": rearranging(squeeze),
    "unsqueeze": rearranging(numpy.expand_dims),
    "flatten": rearranging(lambda cells: cells.flatten()),
    "copy clone": rearranging(lambda cells, **_: cells.copy()),
    "t": rearranging(numpy.transpose),
    **{
        name: joining(getattr(numpy, name))
        for name in ("stack", "hstack", "vstack", "column_stack")
    },
    "concatenate cat concat": joining(numpy.concatenate),
    "astype to type type_as": converted,
    "float double": lambda x: converted(x, float),
    "int long": lambda x: converted(x, int),
    "bool": lambda x: converted(x, bool),
    "detach cpu contiguous": lambda x: x,
    "zeros_like": lambda x, *rest, **keywords: filled(x, 0, *rest, **keywords),
    "ones_like": lambda x, *rest, **keywords: filled(x, 1, *rest, **keywords),
    "full_like": filled,
    "shape": lambda x: x.shape,
    "ndim dim": lambda x: x.ndim,
    "select": select,
    "piecewise": piecewise,
    "polyval": lambda p, x: reduce(lambda value, coefficient: value * x + coefficient, list(p)),
    "dropout": dropout,
}
ARRAYWISE = {name: function for names, function in FUNCTIONS.items() for name in names.split()}
