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

bool is_one_of(std::string_view word, std::string_view list) {
  for (std::size_t start = 0; start < list.size();) {
    const auto end = std::min(list.find(' ', start), list.size());
    if (list.substr(start, end - start) == word) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace gegen::syntax
