#pragma once

#include <span>
#include <vector>

#include "sim/kernels/random.hpp"
#include "syntax/expression.hpp"

namespace gegen::sim {

/// Samples a typed density of r by inverting its distribution function on an adaptive grid in log
/// r.
class RadialTable {
 public:
  /// Throws InputError if the density is negative or undefined, or has no finite positive mass.
  RadialTable(const syntax::Expr& density, double d);

  void draw(Stream& stream, std::span<double> out) const;

 private:
  std::vector<double> log_r_;
  std::vector<double> mass_below_;
};

}  // namespace gegen::sim
