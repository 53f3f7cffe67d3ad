#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gegen/command.hpp"
#include "gegen/format.hpp"

namespace gegen::cli {

struct Invocation {
  std::string command;
  OrderedArguments arguments;
  Format format = Format::text;
  std::string plot;  ///< The figure's file, or empty.
  FigureOptions figure;
  std::optional<std::string> table;  ///< The only one to print.
  std::optional<std::string> reply;  ///< Help or the version: print it and run nothing.
};

/// Reads the words after the program's name. Throws InputError.
[[nodiscard]] Invocation read_arguments(std::vector<std::string> words);

}  // namespace gegen::cli
