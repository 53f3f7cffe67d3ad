#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"

namespace gegen::cli {

/// An option of every command, which says how its result is shown.
struct OutputOption {
  const char* flag;
  const char* help;
  /// Throws InputError.
  void (*read)(const std::string& text, Invocation& invocation);
};

[[nodiscard]] const std::vector<OutputOption>& output_options();

}  // namespace gegen::cli
