#include "verify/reader/families.hpp"

#include <algorithm>
#include <map>

namespace gegen::verify::reader {
namespace {

/// Each number of a name costs a copy of it, so longer names are in no family.
constexpr std::size_t max_member_bytes = 64;
constexpr std::string_view decimal_digits = "0123456789";

}  // namespace

bool Family::is_called(std::string_view given) const {
  const auto halves = [](std::string_view text) {
    const std::size_t star = text.rfind('*');
    return std::pair(name_key(text.substr(0, star)), name_key(text.substr(star)));
  };
  return given.find('*') != std::string::npos && halves(given) == halves(pattern);
}

std::vector<Family> families_among(const Cells& names) {
  std::map<std::string, std::multimap<double, std::size_t>> members;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string& name = names[column];
    if (name.size() > max_member_bytes) continue;
    for (auto start = name.find_first_of(decimal_digits); start != std::string::npos;) {
      const auto end = std::min(name.find_first_not_of(decimal_digits, start), name.size());
      members[name.substr(0, start) + "*" + name.substr(end)].emplace(
          number_in(name.substr(start, end - start)).value_or(0), column);
      start = name.find_first_of(decimal_digits, end);
    }
  }
  std::vector<Family> families;
  for (const auto& [pattern, numbered] : members) {
    if (numbered.begin()->first == numbered.rbegin()->first) continue;
    Family& family = families.emplace_back(Family{pattern, {}, {}});
    for (const auto& [number, column] : numbered) {
      family.columns.push_back(column);
      family.numbers.push_back(number);
    }
  }
  return families;
}

}  // namespace gegen::verify::reader
