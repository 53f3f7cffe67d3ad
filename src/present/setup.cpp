#include "present/setup.hpp"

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
}

}  // namespace gegen::present
