#pragma once

#include <map>
#include <optional>
#include <vector>

#include "api/checks.hpp"
#include "gegen/align.hpp"
#include "gegen/exponents.hpp"
#include "gegen/spectrum.hpp"
#include "theory/single_index/complexity.hpp"
#include "theory/single_index/large_d.hpp"

/// What spectrum(), predict() and exponents() share.
namespace gegen::api {

/// The digits of a request, and the limits on work, which asking for digits or a proof raises.
class AskedAccuracy {
 public:
  /// Throws InputError for digits out of range.
  AskedAccuracy(std::optional<int> digits, int most_digits, bool certify = false);

  [[nodiscard]] int digits() const { return digits_.value_or(default_digits); }
  [[nodiscard]] bool certify() const { return certify_; }
  [[nodiscard]] Budget for_answer() const { return Budget::of(answer_work()); }
  [[nodiscard]] Budget for_spectrum() const {
    return Budget::of(answer_work(), work::with_overtime);
  }
  [[nodiscard]] Budget for_side_column() const {
    return digits_ ? Budget::of(work::side_asked_for) : Budget::to_try(work::side);
  }

 private:
  static constexpr int default_digits = 10;
  [[nodiscard]] double answer_work() const {
    return digits_ || certify_ ? work::hard_answer : work::answer;
  }

  std::optional<int> digits_;
  bool certify_;
};

/// If asked, encloses or bounds the values, and notes which. Returns the lower bounds.
std::map<int, Value> certify_if_asked(const model::Model& model, Dimension d,
                                      const AskedAccuracy& asked, std::map<int, Quantity>& values,
                                      Answer& answer);

/// The Hermite side of the link under Gaussian input, if the link is free of r and d.
[[nodiscard]] std::optional<theory::Exponents> gaussian_side(const model::Model& model,
                                                             Budget& budget);

struct DegreeTable {
  std::int64_t d;
  std::map<int, Quantity> xi_norm2 = {};
  std::map<int, theory::LargeDLaw> laws = {};
  std::map<int, Value> lower_bounds = {};
};

/// Finds the large-d law of each row, from the Hermite side if the formula applies.
void add_laws(const model::Model& model, std::optional<theory::Exponents>& hermite,
              const AskedAccuracy& asked, DegreeTable& table, Answer& answer);

/// Sets the rows, with their notes and the status.
void set_degrees(const DegreeTable& table, int digits, SpectrumResult& result);

/// Notes an exponent that is missing or not proved. The name is "information" or "generative".
[[nodiscard]] LinkExponent noted_exponent(const std::string& name, const theory::Exponent& exponent,
                                          Answer& answer);

[[nodiscard]] inline BestDegree best_degree_of(const theory::Optimum& optimum) {
  return {optimum.degree, optimum.complete, optimum.rivals};
}

}  // namespace gegen::api
