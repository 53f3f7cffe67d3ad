#pragma once

#include <functional>
#include <optional>
#include <string>

#include "verify/comparison.hpp"

namespace gegen::verify {

/// Claims that differ in one number.
struct Family {
  std::string name;
  std::string words;  ///< "the factor on m"
  /// May throw InputError for a value that gives no experiment.
  std::function<Claim(double)> at;
  double start = 1;
  bool is_factor = true;  ///< If not, it may be 0 or negative too.
  int doublings = 4;      ///< How far from the start it is sought.
};

struct Fit {
  double value;
  double low;  ///< The ends of a 99% interval; infinite where none was found.
  double high;
  bool is_close;       ///< Whether the means at that value come near the file's.
  std::size_t points;  ///< How many of the file's entered.
};

/// The value at which the claim's means are nearest to the file's. They are simulated, from the
/// same data at each value. Where that is too dear they are the theory's, moved to agree with
/// `at_start`. Nothing if there is neither.
[[nodiscard]] std::optional<Fit> fit(const Sample& sample, const Family& family,
                                     const Comparison& at_start, const Outlay& outlay);

}  // namespace gegen::verify
