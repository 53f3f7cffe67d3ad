#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "gegen/result.hpp"

namespace gegen::python {

/// Passes a result's messages through a function, wherever they stand. Numbers, formulas and what
/// the user typed are left alone.
class Rewording {
 public:
  explicit Rewording(std::function<std::string(const std::string&)> reword)
      : reword_(std::move(reword)) {}

  void apply(Result& result) {
    for (std::string& note : result.notes) in_message(note);
    in_data(result.data, false);
    for (Block& block : result.blocks) {
      // The paragraphs of these two are the user's own.
      const bool is_typed = result.command == "table" || result.command == "evaluate";
      if (auto* paragraph = std::get_if<Paragraph>(&block); paragraph != nullptr && !is_typed)
        in_message(paragraph->text);
      if (auto* table = std::get_if<Table>(&block)) in_table(*table);
    }
    if (result.csv) in_table(*result.csv);
  }

 private:
  static constexpr std::array<std::string_view, 7> message_keys{
      "notes", "problem", "reason", "unavailable", "warning", "warnings", "words"};

  void in_message(std::string& text) {
    auto known = messages_.find(text);
    if (known == messages_.end()) known = messages_.emplace(text, reword_(text)).first;
    text = known->second;
  }

  void in_data(Node& node, bool is_message) {
    if (auto* text = std::get_if<std::string>(&node.content()); text != nullptr && is_message)
      in_message(*text);
    if (auto* list = std::get_if<Node::List>(&node.content()))
      for (Node& item : *list) in_data(item, is_message);
    if (auto* map = std::get_if<Node::Map>(&node.content()))
      for (auto& [key, child] : *map) in_data(child, std::ranges::count(message_keys, key) > 0);
  }

  /// A cell is a message if the data has it as one.
  void in_table(Table& table) const {
    for (auto& row : table.rows)
      for (Node& cell : row)
        if (auto* text = std::get_if<std::string>(&cell.content()))
          if (const auto known = messages_.find(*text); known != messages_.end())
            *text = known->second;
  }

  std::function<std::string(const std::string&)> reword_;
  std::map<std::string, std::string> messages_;
};

}  // namespace gegen::python
