"""The help of each command's function, in NumPy's style."""

import inspect
import textwrap
from collections.abc import Iterator

from gegen import _core
from gegen._arguments import COMMANDS
from gegen._examples import EXAMPLES
from gegen._fields import RESULTS, SHAPES, attribute_of, names_in, type_text
from gegen._keywords import keyword_of, keyword_type, long_keyword_of
from gegen._rewording import Rewording

# Where the program's help is about its command line.
OWN_HELP = {
    "set": 'the parameters of the formulas, as in {"sigma": 0.5}. A list gives a row each',
    "timeout": "stop after this many seconds, with what was reached",
    "columns": 'the data\'s name for each role, as in {"m": "n_train", "overlap": "cos"}',
    "where": 'read only these rows, as in {"method": "spectral", "noise": 0.3}',
    "strict": "give the status 1 to an inconclusive verdict too",
}
EXECUTOR = "a Dask client or a concurrent.futures executor. The result is the same without"
# Every result has these, and the help of its class lists them.
SHARED = ("schema", "command", "plan")
in_python = Rewording()


def in_order(name: str) -> list[_core.Option]:
    return sorted(COMMANDS[name].options, key=lambda option: not option.positional)


def help_of(option: _core.Option) -> str:
    text = OWN_HELP.get(option.name) or in_python(option.help)
    return text + (f" (default {option.fallback})" if option.fallback else "")


def field_lines(name: str) -> Iterator[str]:
    for key, field in SHAPES[name].fields.items():
        yield f"{attribute_of(key)} : {type_text(field.type)}"
        yield f"    {field.meaning}"


def result_lines(name: str) -> Iterator[str]:
    """Its fields, and below each list those of a row."""
    shape = SHAPES[name]
    explained = set()
    for key, field in shape.fields.items():
        if key in SHARED or key in shape.borrowed:
            continue
        yield f"{attribute_of(key)} : {type_text(field.type)}"
        yield f"    {field.meaning}"
        for inner in names_in(field.type):
            if inner in SHAPES and inner not in explained:
                explained.add(inner)
                yield ""
                yield from (f"    - {k}: {one.meaning}" for k, one in SHAPES[inner].fields.items())


def docstring(name: str, remark: str = "", *, has_executor: bool = True) -> str:
    summary, result = COMMANDS[name].summary, RESULTS[name]
    about = f"The result is a gegen.results.{result}, with the fields below."
    if otherwise := SHAPES[result].otherwise:
        about += f" It has those of gegen.results.{otherwise[0]} instead {otherwise[1]}."
    if result + "InD" in SHAPES:
        about += ' With d="d", each Value is a gegen.results.FormulaInD.'
    if result + "Sweep" in SHAPES:
        about += " In a sweep, each row of `sweep` has them."
    lines = [summary[0].upper() + summary[1:] + ".", ""]
    lines += [inspect.cleandoc(remark), ""] if remark else []
    lines += [*textwrap.wrap(about, 88), "", "Parameters", "----------"]
    for option in in_order(name):
        names = dict.fromkeys([keyword_of(option), long_keyword_of(option)])
        lines += [f"{', '.join(names)} : {keyword_type(name, option)}", f"    {help_of(option)}"]
    lines += ["executor : Any", f"    {EXECUTOR}"] if has_executor else []
    lines += ["", "Returns", "-------", *result_lines(result)]
    return "\n".join([*lines, "", "Examples", "--------", inspect.cleandoc(EXAMPLES[name])])
