#pragma once

#include <set>

#include "command/table/spec.hpp"

namespace gegen::command {

/// The columns of `spec` as lines. Rows that meet at one x get lines of their own, named by those
/// of the columns of `settings` in which they differ.
[[nodiscard]] Plot plot_of_columns(const Table& table, const PlotSpec& spec,
                                   const std::set<std::string>& settings);

}  // namespace gegen::command
