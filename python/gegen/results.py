"""The classes of the results and of their records, for annotations: `gegen.results.Curve`.

A command's result NAME has a row NAMERow in the sweep NAMESweep.
"""

from gegen._docstrings import field_lines as _field_lines
from gegen._fields import SHAPES as _SHAPES
from gegen._result import Record as _Record

__all__ = sorted(_SHAPES)

for _name, _shape in _SHAPES.items():
    _bases = tuple(_Record._classes[name] for name in _shape.classes) or (_Record,)
    _doc = "\n".join(["Attributes", "----------", *_field_lines(_name)])
    globals()[_name] = type(_name, _bases, {"__module__": __name__, "__doc__": _doc})
