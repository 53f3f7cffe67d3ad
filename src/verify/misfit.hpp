#pragma once

#include <functional>
#include <map>
#include <string>

#include "verify/comparison.hpp"

namespace gegen::verify {

/// Claims that differ in one number.
struct Family {
  std::string name;
  std::string words;  ///< "a factor on m"
  /// May throw InputError for a value that gives no experiment.
  std::function<Claim(double)> at;
  double start = 1;
  int doublings = 4;  ///< How far from the start it is sought.
  bool may_change_sign = false;
};

/// How far the means of a family's claims are from the file's, as a χ², by the logarithm u of the
/// value over the start. The means are simulated roughly, from the same data at each value, or are
/// the theory's where that is too dear.
class Misfit {
 public:
  Misfit(const Sample& sample, const Family& family, const Comparison& at_start,
         const Outlay& outlay);

  /// Infinite where there is no experiment.
  double at(double u);
  /// From here on the means are those of this fuller simulation at u, plus their change from there.
  void anchor(double u, const Comparison& comparison);

  [[nodiscard]] const std::map<double, double>& known() const { return known_; }
  /// Those that enter.
  [[nodiscard]] const std::vector<std::size_t>& cells() const { return cells_; }

 private:
  /// For each cell: its runs, or the theory's value alone. Empty where there is no experiment.
  using Outcomes = std::vector<std::vector<double>>;

  const Outcomes& outcomes_at(double u);
  [[nodiscard]] Outcomes by_theory(const Claim& claim) const;
  [[nodiscard]] double of_cell(std::size_t i, const std::vector<double>& values) const;

  const Sample* sample_;
  const Family* family_;
  sim::Trials random_;
  std::vector<std::int64_t> trials_;  ///< Empty if the theory serves.
  std::vector<std::size_t> cells_;
  Comparison anchor_;
  std::optional<double> anchored_at_;
  std::map<double, Outcomes> outcomes_;
  std::map<double, double> known_;
};

}  // namespace gegen::verify
