#pragma once

#include <string>
#include <vector>

namespace gegen::cli {

/// The whole command-line program, given the words after its name. Returns the exit status.
[[nodiscard]] int run_program(std::vector<std::string> words);

}  // namespace gegen::cli
