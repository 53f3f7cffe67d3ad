#pragma once

#include <string>

#include "gegen/command.hpp"

namespace gegen::command {

/// Notes a value that was typed for this option, as a formula or as a name. With a null option it
/// is the value of a parameter.
void quote_argument(const Option* option, const std::string& text, Quotations& quoted);

}  // namespace gegen::command
