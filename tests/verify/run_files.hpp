#pragma once

#include <algorithm>
#include <array>

#include "catch.hpp"
#include "verify/reader/run_file.hpp"

namespace run_file_test {

using gegen::verify::Measured;
using gegen::verify::Named;
using gegen::verify::parse_run_file;
using gegen::verify::Reading;
using gegen::verify::RunFile;

/// Each is d, m and the value.
using Triples = std::vector<std::array<double, 3>>;

inline Triples triples(const RunFile& file) {
  Triples result;
  for (const auto& run : file.runs) result.push_back({run.d, run.m, run.value});
  return result;
}

inline bool says(const std::vector<std::string>& sentences, const std::string& part) {
  return std::ranges::any_of(sentences, [&](const auto& text) { return mentions(text, part); });
}

inline std::string refusal_of(const std::string& text, const Reading& reading = {}) {
  return refusal([&] { return parse_run_file(text, reading); });
}

}  // namespace run_file_test
