#pragma once

// Names that differ only in a number, as overlap_0, overlap_1, … do.

#include "verify/reader/cells.hpp"

namespace gegen::verify::reader {

struct Family {
  std::string pattern;               ///< With * for the number: "overlap_*".
  std::vector<std::size_t> columns;  ///< At least two, in the order of their numbers.
  std::vector<double> numbers;

  /// Whether the user's text, such as "Overlap*", means this family.
  [[nodiscard]] bool is_called(std::string_view given) const;
};

/// In the order of their patterns. A name with several numbers may be in several.
[[nodiscard]] std::vector<Family> families_among(const Cells& names);

}  // namespace gegen::verify::reader
