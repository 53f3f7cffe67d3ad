#include "present/setup.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace gegen::present {

Node setup_data(const Setup& setup) {
  Node data = Node::Map();
  for (const auto& [key, words] : setup) data.set(key, words);
  return data;
}

std::string setup_words(const Setup& setup) {
  std::vector<std::string> parts;
  for (const auto& [key, words] : setup) parts.push_back(fmt::format("{} {}", key, words));
  return join(parts, "; ");
}

Paragraph setup_paragraph(const Setup& setup) { return {"Setup: " + setup_words(setup) + "."}; }

void add_setup(const Setup& setup, Result& result) {
  result.data.set("setup", setup_data(setup));
  if (setup.empty()) return;
  result.blocks.insert(result.blocks.begin() + 1, setup_paragraph(setup));
  result.summary->setup = setup;
}

}  // namespace gegen::present
