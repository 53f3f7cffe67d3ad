#include "present/setup.hpp"

#include "core/text.hpp"
#include "report/formats.hpp"

namespace gegen::present {

Node setup_data(const Setup& setup) {
  Node data = Node::Map();
  for (const auto& [key, words] : setup) data.set(key, words);
  return data;
}

void add_setup(const Setup& setup, Result& result) {
  result.data.set("setup", setup_data(setup));
  if (setup.empty()) return;
  result.blocks.insert(result.blocks.begin() + 1, report::setup_paragraph(setup));
  result.summary->setup = setup;
  // gegen's own formulas here have signs beyond ASCII, or "E[", and are no part of the language.
  const auto is_in_language = [](const std::string& words) {
    return words.find_first_of("(*^") != std::string::npos &&
           words.find('[') == std::string::npos && report::character_count(words) == words.size();
  };
  for (const auto& [key, words] : setup)
    if (is_one_of(key, "transform activation kernel rate") && is_in_language(words))
      result.quoted.formulas.push_back(words);
}

}  // namespace gegen::present
