"""The package, from its signatures and its docstrings, which are in NumPy's style."""

import inspect
import re
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from markup import link_to, prose, table, verbatim

import gegen
from gegen import results

OPENING = """\
Every public name of the package, with the text that `help()` shows. [Python](../python.md) is the
guide to it. The examples take `import gegen` for granted. A result's fields are also the keys of
the command's JSON output."""
SECTION = re.compile(r"^(\w+)\n-{3,}\n", re.MULTILINE)
# "name : type", and its meaning on the next line.
ENTRY = re.compile(r"^(\S.*?) : (.*)\n    (.*)", re.MULTILINE)
RECORDS: list[str] = vars(results)["__all__"]
TABLES = {"Parameters": "keyword", "Attributes": "field", "Returns": "field of the result"}


def own_doc(thing: object) -> str:
    """inspect.getdoc would inherit that of float or dict, which changes with Python's version."""
    return inspect.cleandoc(thing.__doc__ or "")


def records_in(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text) if word in RECORDS]


def type_cell(kind: str) -> str:
    records = records_in(kind)
    return link_to(f"gegen.results.{records[0]}", kind) if records else f"`{kind}`"


def describe_doc(text: str) -> Iterator[str]:
    opening, *rest = SECTION.split(text)
    for title, body in [("", opening), *zip(rest[::2], rest[1::2], strict=True)]:
        if title in TABLES:
            entries = ENTRY.findall(body)
            rows = ((f"`{name}`", type_cell(kind), prose(about)) for name, kind, about in entries)
            yield table((TABLES[title], "type", "meaning"), rows)
            continue
        for paragraph in body.strip("\n").split("\n\n"):
            yield verbatim(paragraph) if paragraph.startswith((">>>", " ")) else prose(paragraph)


def call_of(name: str, function: Callable[..., object]) -> str:
    """Without the types, whose spelling changes with the versions of Python and NumPy."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name not in ("self", "cls")
    ]
    return name + str(inspect.Signature(parameters))


def describe_class(kind: type) -> Iterator[str]:
    bases = [base.__name__ for base in kind.__bases__ if base is not object]
    yield verbatim(f"class {kind.__name__}" + (f"({', '.join(bases)})" if bases else ""))
    yield from describe_doc(own_doc(kind))
    for name, member in vars(kind).items():
        is_public = name == "__call__" or not name.startswith("_")
        if is_public and (isinstance(member, property) or inspect.isfunction(member)):
            usage = name if isinstance(member, property) else call_of(name, member)
            yield f"**`{kind.__name__}.{usage}`**"
            yield from describe_doc(own_doc(member))


def public_names(module: ModuleType) -> dict[str, Any]:
    own = [n for n, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__]
    return {name: getattr(module, name) for name in getattr(module, "__all__", own)}


def describe_module(module: ModuleType) -> Iterator[str]:
    members = public_names(module)
    # The functions first, then the classes, and then the modules.
    names = sorted(
        members, key=lambda n: (inspect.ismodule(members[n]), inspect.isclass(members[n]))
    )
    yield from (f"## {module.__name__}", *describe_doc(own_doc(module)))
    yield ", ".join(link_to(f"{module.__name__}.{name}", name) for name in names)
    for name in names:
        member = members[name]
        if member is results:
            continue
        if inspect.ismodule(member):
            yield from describe_module(member)
            continue
        yield f"### {module.__name__}.{name}"
        if inspect.isclass(member):
            yield from describe_class(member)
        else:
            yield verbatim(call_of(name, member))
            yield from describe_doc(own_doc(member))


def describe_records(functions: str) -> Iterator[str]:
    """Those that the functions' text leads to, less the results whose fields it has listed."""
    listed = re.findall(r"The result is a gegen\.results\.(\w+)", functions)
    named = re.findall(r"gegen\.?results\.?(\w+)", functions)
    wanted = [n for n in RECORDS if n not in listed and {n, n.lower()} & set(named)]
    for name in wanted:
        fields = ENTRY.findall(own_doc(getattr(results, name)))
        for inner in records_in(" ".join(kind for _, kind, _ in fields)):
            if inner not in wanted:
                wanted.append(inner)
    yield from ("## gegen.results", *describe_doc(own_doc(results)))
    for name in sorted(wanted):
        yield from (f"### gegen.results.{name}", *describe_doc(own_doc(getattr(results, name))))


def page() -> Iterator[str]:
    blocks = list(describe_module(gegen))
    yield from ("# Reference: Python", OPENING, *blocks, *describe_records("\n".join(blocks)))
