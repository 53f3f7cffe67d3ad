#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gegen/answer.hpp"

namespace gegen {

/// One of `spec` and `text` is given.
struct TableRequest {
  std::string spec = {};                 ///< A built-in table's name, or the path of a .toml file.
  std::optional<std::string> text = {};  ///< A spec itself, in the TOML of docs/tables.md.
  int threads = 0;                       ///< How many cases run at once; 0 for one on each core.
};

struct TableResult : Answer {
  std::string title;
  std::string about;
  bool sampled = false;      ///< Whether the spec says that it rests on random draws.
  std::vector<Table> parts;  ///< Their cells are of whatever type the spec's paths lead to.
  std::vector<Plot> plots;
  Quotations quoted = {};
};

/// Runs the commands of a spec, each case once. Every number keeps its grade and its error. A case
/// that fails says why in a column "problem" and sets the status, and the others still run.
/// Throws InputError, with the line, for a spec that is malformed.
[[nodiscard]] TableResult table(const TableRequest& request, const Context& context = {});

struct BuiltInTable {
  std::string name;
  std::string title;
  bool sampled = false;
};

/// The tables of tables/, by name.
[[nodiscard]] std::vector<BuiltInTable> built_in_tables();

}  // namespace gegen
