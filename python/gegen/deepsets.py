"""The DeepSets student of Zweig and Bruna."""

from gegen._commands import command

flow = command("deepsets flow")
model = command("deepsets model")
simulate = command("deepsets simulate")
