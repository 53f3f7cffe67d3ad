#include "syntax/phrase.hpp"

#include "core/text.hpp"

namespace gegen::syntax {

SplitName split_subscript(const std::string& name) {
  const auto digits = name.find_last_not_of("0123456789") + 1;
  const auto subscript = read_whole_number(name.substr(digits));
  if (!subscript || digits == 0) return {name, std::nullopt};
  return {name.substr(0, name[digits - 1] == '_' ? digits - 1 : digits), subscript};
}

bool is_index_name(const std::string& name) {
  return is_one_of(lower_case(split_subscript(name).stem), "g z x");
}

}  // namespace gegen::syntax
