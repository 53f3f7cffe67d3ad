"""The symbolic array that a function is called with. It records what is done to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import numpy

from gegen._elementwise import ELEMENTWISE, Rule, where
from gegen._terms import Term, as_term, is_whole
from gegen.errors import InputError

NO_BRANCHES = (
    "the function asks whether a condition on its argument holds, as if, and, or, not, a chain "
    "such as 0 < z < 1 and the built-in max and min do. Write np.where(z > 0, a, b), "
    "(0 < z) & (z < 1) or np.maximum(z, 0), on the argument itself and not on np.asarray of it"
)
NO_NUMBERS = (
    "the function turns its argument into plain numbers, as float(), int(), the module math, JAX, "
    "torch.tensor and dtype=float do. Use np.tanh for math.tanh, or give the model as text. For a "
    "random label, return a law of gegen.laws"
)


@dataclass
class Tracing:
    """What one call of the function has shown, beside its result."""

    refusal: InputError | None = None  # The function may catch it, or raise another in its place.
    uses_torch: bool = False


TRACING: ContextVar[Tracing] = ContextVar("tracing")


def refuse(advice: str) -> NoReturn:
    error = TRACING.get(Tracing()).refusal = InputError(advice)
    raise error


def is_tensor(value: object) -> bool:
    return any(kind.__name__ == "Tensor" for kind in type(value).__mro__)


def cells_of(value: Any) -> Any:
    """An array of terms."""
    if isinstance(value, Traced):
        if value.mask is not None:
            refuse("z[condition] is traced only in y[condition] = f(z[condition]); use np.where")
        return value.cells
    if isinstance(value, list | tuple) and value:
        return numpy.stack([cells_of(item) for item in value])
    array = numpy.asarray(value.detach().cpu().numpy() if is_tensor(value) else value)
    cells = numpy.empty(array.shape, object)
    for place in numpy.ndindex(array.shape):
        item = array[place]
        cells[place] = item.cells[()] if isinstance(item, Traced) else as_term(item)
    return cells


def elementwise(rule: Rule, /, *arguments: Any, inplace: bool = False, **keywords: Any) -> Traced:
    """Applies a rule to each entry, with NumPy's broadcasting."""
    given: dict[int | str, Any] = dict([*enumerate(arguments), *keywords.items()])
    masks = [x.mask for x in given.values() if isinstance(x, Traced) and x.mask is not None]
    arrays = {
        key: x.selected_by(masks[0]) if masks and isinstance(x, Traced) else cells_of(x)
        for key, x in given.items()
        if not (x is None or isinstance(x, str))
    }
    shape = numpy.broadcast_shapes(*(array.shape for array in arrays.values()))
    arrays = {key: numpy.broadcast_to(array, shape) for key, array in arrays.items()}
    cells = numpy.empty(shape, object)
    for place in numpy.ndindex(shape):
        entry = given | {key: array[place] for key, array in arrays.items()}
        positional = [entry.pop(i) for i in range(len(arguments))]
        cells[place] = rule(*positional, **{str(key): x for key, x in entry.items()})
    if inplace:
        arguments[0].cells[...] = cells
    return Traced(cells, masks[0] if masks else None)


def apply(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    """The function or method that NumPy, SciPy or PyTorch has under this name."""
    from gegen._arraywise import ARRAYWISE

    try:
        if name in ARRAYWISE:
            return ARRAYWISE[name](*arguments, **keywords)
        if name in ELEMENTWISE:
            return elementwise(ELEMENTWISE[name], *arguments, **keywords)
    except TypeError as error:
        refuse(f"{name} cannot be traced with these arguments ({error})")
    refuse(f"{name} cannot be traced, as the model language has no such function")


def operator(name: str, reflected: bool = False) -> Callable[..., Any]:
    return lambda *operands: apply(name, *(operands[::-1] if reflected else operands))


def in_place(name: str) -> Callable[..., Any]:
    """Other names for the same array see the change. A scalar is replaced instead."""

    def change(self: Traced, other: Any) -> Any:
        result = apply(name, self, other)
        if self.ndim == 0:
            return result
        self.cells[...] = result.cells
        return self

    return change


class Size(int):
    """An attribute in NumPy, and a method in PyTorch."""

    shape: tuple[int, ...]

    def __call__(self, dim: int | None = None) -> Any:
        return self.shape if dim is None else self.shape[dim]


class Traced:
    """An array of terms. With a mask it is z[mask]: only the entries where that holds count."""

    __hash__ = None  # type: ignore[assignment]
    dtype = numpy.dtype(float)
    device = "cpu"

    def __init__(self, cells: Any, mask: Traced | None = None) -> None:
        self.cells = cells_of(cells) if isinstance(cells, Term | int) else cells
        self.mask = mask

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(cells_of(self).shape)

    @property
    def ndim(self) -> int:
        return int(self.cells.ndim)

    @property
    def size(self) -> Size:
        size = Size(cells_of(self).size)
        size.shape = self.shape
        return size

    @property
    def T(self) -> Traced:
        return Traced(cells_of(self).T)

    def selected_by(self, mask: Traced) -> Any:
        """Its cells, to be combined with others that the mask has selected."""
        if self.mask is None and self.ndim == 0:
            return self.cells
        if self.mask is None or not same_terms(self.mask.cells, mask.cells):
            refuse("entries that different conditions have selected are combined; use np.where")
        return self.cells

    def checked_mask(self, key: Any) -> Traced | None:
        if not any(isinstance(part, Traced) for part in (key if isinstance(key, tuple) else [key])):
            return None
        is_mask = isinstance(key, Traced) and all(term.is_condition for term in cells_of(key).flat)
        if not is_mask or key.shape != self.shape:
            refuse("a subscript that depends on the argument cannot be traced; use np.where")
        return Traced(key.cells.copy())

    def __getitem__(self, key: Any) -> Traced:
        mask = self.checked_mask(key)
        return Traced(cells_of(self)[key]) if mask is None else Traced(self.cells.copy(), mask)

    def __setitem__(self, key: Any, value: Any) -> None:
        mask = self.checked_mask(key)
        if mask is None:
            cells_of(self)[key] = cells_of(value)[()]
            return
        cells = (value if isinstance(value, Traced) else Traced(cells_of(value))).selected_by(mask)
        if any(term.arguments and is_whole(term) for term in self.cells.flat) and not all(
            map(is_whole, cells.flat)
        ):
            refuse("an array of whole numbers would round what is assigned to it: use np.where")
        self.cells[...] = elementwise(where, mask, Traced(cells), self).cells

    def __len__(self) -> int:
        return len(cells_of(self))

    def __iter__(self) -> Iterator[Traced]:
        return (self[i] for i in range(len(self)))

    def __bool__(self) -> bool:
        refuse(NO_BRANCHES)

    def __float__(self) -> float:
        refuse(NO_NUMBERS)

    def __index__(self) -> int:
        refuse(NO_NUMBERS)

    def __round__(self, decimals: int = 0) -> Any:
        return apply("round", self, decimals)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        if dtype is not None and dtype != numpy.dtype(object):
            refuse(NO_NUMBERS)
        entries = numpy.empty(self.shape, object)
        for place in numpy.ndindex(self.shape):
            entries[place] = Traced(self.cells[place])
        return entries

    def __jax_array__(self) -> Any:
        refuse(NO_NUMBERS)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
        # For y += z on an array of numbers, Python gives the name y to what is returned.
        for out in keywords.pop("out", ()):
            if isinstance(out, Traced) or out is not inputs[0] or len(inputs) != 2:
                refuse("out= cannot be traced: use the value that the function returns")
        if method == "__call__":
            return apply(ufunc.__name__, *inputs, **keywords)
        return apply(f"{ufunc.__name__}.{method}", *inputs, **keywords)

    def __array_function__(self, function: Any, _: Any, arguments: Any, keywords: Any) -> Any:
        return apply(function.__name__, *arguments, **keywords)

    @classmethod
    def __torch_function__(
        cls, function: Any, _: Any, arguments: Any = (), keywords: Any = None
    ) -> Any:
        TRACING.get(Tracing()).uses_torch = True
        name = function.__name__.removeprefix("special_").removeprefix("linalg_")
        keywords = {key: x for key, x in (keywords or {}).items() if x is not None}
        if name.startswith("__r") and name[3:-2] in {*ARITHMETIC, "div"}:
            return apply(name[3:-2], *arguments[::-1])
        if name in ("max", "min", "equal"):
            name = "torch." + name
        return apply(name[2:-2] if name.startswith("__") else name, *arguments, **keywords)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        from gegen._arraywise import ARRAYWISE

        if name == "where":
            return lambda condition, other: apply("where", condition, self, other)
        if name in ARRAYWISE or name in ELEMENTWISE:
            return partial(apply, name, self)
        raise AttributeError(f"the attribute {name} cannot be traced")


def same_terms(first: Any, second: Any) -> bool:
    def is_same(a: Term, b: Term) -> bool:
        alike = (a.head, a.samples, len(a.arguments)) == (b.head, b.samples, len(b.arguments))
        return a is b or (alike and all(map(is_same, a.arguments, b.arguments)))

    return first.shape == second.shape and all(map(is_same, first.flat, second.flat))


ARITHMETIC = (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "matmul",
    "and",
    "or",
    "xor",
)
for _name in ARITHMETIC:
    setattr(Traced, f"__r{_name}__", operator(_name, reflected=True))
    setattr(Traced, f"__i{_name}__", in_place(_name))
for _name in (*ARITHMETIC, "lt", "le", "gt", "ge", "eq", "ne", "neg", "pos", "abs", "invert"):
    setattr(Traced, f"__{_name}__", operator(_name))
