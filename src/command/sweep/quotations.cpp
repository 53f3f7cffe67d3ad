#include "command/sweep/quotations.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "present/model.hpp"

namespace gegen::command {

void quote_argument(const Option* option, const std::string& text, Quotations& quoted) {
  using Takes = Option::Takes;
  const Takes takes = option == nullptr ? Takes::constant : option->takes;
  const auto colon = text.find(':');
  if (option != nullptr &&
      (takes == Takes::name || is_one_of(option->name, "file out spec where columns"))) {
    present::add_quotations({.words = {text}}, quoted);
  } else if (takes == Takes::input_law) {
    if (colon != std::string::npos)
      present::add_quotations({.formulas = {text.substr(colon + 1)}}, quoted);
  } else if (takes != Takes::text && !read_real_number(text) &&
             (option == nullptr || std::ranges::count(option->words, text) == 0)) {
    present::add_quotations({.formulas = {text}}, quoted);
  }
}

}  // namespace gegen::command
