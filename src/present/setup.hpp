#pragma once

#include <string>

#include "gegen/algorithm.hpp"
#include "gegen/result.hpp"

namespace gegen::present {

[[nodiscard]] Node setup_data(const Setup& setup);
/// "loss squared; transform y; …"
[[nodiscard]] std::string setup_words(const Setup& setup);
[[nodiscard]] Paragraph setup_paragraph(const Setup& setup);
/// Puts it under the heading, in the data and in the summary.
void add_setup(const Setup& setup, Result& result);

}  // namespace gegen::present
