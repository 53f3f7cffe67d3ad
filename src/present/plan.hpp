#pragma once

#include <vector>

#include "gegen/context.hpp"
#include "gegen/result.hpp"

namespace gegen::present {

/// Adds what --explain prints: a table, and `plan` in the data.
void add_plan(const std::vector<Integration>& plan, Result& result);

}  // namespace gegen::present
