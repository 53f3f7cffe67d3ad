"""The judges of spectrum, exponents, predict, transform and lowdegree, for one hidden direction."""
