"""Exact objects of the harmonic basis, at a number d or, with d="d", as formulas."""

from gegen._commands import command

dimension = command("basis dimension")
gegenbauer = command("basis gegenbauer")
hermite = command("basis hermite")
tensor = command("basis tensor")
smoothing = command("basis smoothing")
