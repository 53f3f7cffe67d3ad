"""The commands of one word. Their types are in the stub beside this file."""

from gegen._commands import command
from gegen._transform import transform as transform
from gegen._verify import verify as verify

predict = command("predict")
spectrum = command("spectrum")
exponents = command("exponents")
evaluate = command("evaluate")
align = command("align")
leap = command("leap")
lowdegree = command("lowdegree")
planted = command("planted")
curve = command("curve")
simulate = command("simulate")
powersum = command("powersum")
table = command("table")
