#pragma once

#include <fmt/format.h>

#include "verify/reader/cells.hpp"

namespace gegen::verify::reader {

/// The lines of which one thing is to be said.
struct Tally {
  std::size_t count = 0;
  std::size_t first_line = 0;

  void add(std::size_t line) {
    if (count++ == 0 || line < first_line) first_line = line;
  }
  void report(Cells& sentences, std::string_view what, std::string_view advice = "") const {
    if (count == 0) return;
    sentences.push_back(
        fmt::format("{}: {}, the first being line {}.{}", what, count, first_line, advice));
  }
};

}  // namespace gegen::verify::reader
