#pragma once

#include <string>
#include <string_view>

#include "gegen/result.hpp"

/// A row of a sweep on its way from one process to another. The bytes are not for storing.
namespace gegen::report {

/// All but the blocks and finish_plots.
[[nodiscard]] std::string packed(const Result& result);
[[nodiscard]] Result unpacked(std::string_view bytes);

}  // namespace gegen::report
