#include <nlohmann/json.hpp>

#include "gegen/format.hpp"
#include "report/formats.hpp"

namespace gegen::report {
namespace {

using Json = nlohmann::ordered_json;

Json value_json(const Value& value) {
  const auto nearest = value.to_double();
  Json object = Json::object();
  object["decimal"] = value.decimal();
  object["value"] = nearest ? Json(*nearest) : Json();
  object["error"] = value.error();
  object["grade"] = std::string(to_string(value.grade()));
  if (!value.exact().empty()) object["exact"] = value.exact();
  if (const auto standard_error = value.standard_error()) object["stderr"] = *standard_error;
  if (!value.reason().empty()) object["reason"] = value.reason();
  return object;
}

Json leaf_json(const Node& node) {
  if (const auto* value = node.get_if<Value>()) return value_json(*value);
  if (const auto* flag = node.get_if<bool>()) return *flag;
  if (const auto* whole = node.get_if<std::int64_t>()) return *whole;
  if (const auto* number = node.get_if<double>()) return *number;
  return node.is_null() ? Json() : Json(cell_text(node));
}

std::string dumped(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// The library has no integers beyond 64 bits, so it writes the leaves alone.
void append_json(const Node& node, const std::string& indent, std::string& text) {
  const auto append_all = [&](const auto& items, const char* brackets, const auto& append_item) {
    text += brackets[0];
    for (const auto& item : items) {
      text += (&item == items.data() ? "\n  " : ",\n  ") + indent;
      append_item(item);
    }
    text += (items.empty() ? "" : "\n" + indent) + brackets[1];
  };
  if (const auto* list = node.get_if<Node::List>()) {
    append_all(*list, "[]", [&](const Node& item) { append_json(item, indent + "  ", text); });
  } else if (const auto* map = node.get_if<Node::Map>()) {
    append_all(*map, "{}", [&](const auto& entry) {
      append_json(entry.second, indent + "  ", text += dumped(entry.first) + ": ");
    });
  } else if (const auto* integers = node.get_if<Integers>()) {
    text += "[" + integers->joined + "]";
  } else {
    text += dumped(leaf_json(node));
  }
}

}  // namespace

std::string to_json(const Result& result) {
  Node whole = Node::Map{{"schema", schema_version}, {"command", result.command}};
  if (const auto* data = result.data.get_if<Node::Map>())
    for (const auto& [key, node] : *data) whole.set(key, node);
  std::string text;
  append_json(whole.set("notes", Node::List(result.notes.begin(), result.notes.end())), "", text);
  return text += "\n";
}

}  // namespace gegen::report
