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

Json node_json(const Node& node) {
  if (const auto* value = node.get_if<Value>()) return value_json(*value);
  if (const auto* flag = node.get_if<bool>()) return *flag;
  if (const auto* whole = node.get_if<std::int64_t>()) return *whole;
  if (const auto* number = node.get_if<double>()) return *number;
  if (const auto* list = node.get_if<Node::List>()) {
    Json array = Json::array();
    for (const auto& item : *list) array.push_back(node_json(item));
    return array;
  }
  if (const auto* map = node.get_if<Node::Map>()) {
    Json object = Json::object();
    for (const auto& [key, item] : *map) object[key] = node_json(item);
    return object;
  }
  return node.is_null() ? Json() : Json(cell_text(node));
}

}  // namespace

std::string to_json(const Result& result) {
  Json object = Json::object();
  object["schema"] = schema_version;
  object["command"] = result.command;
  if (!result.data.is_null()) object.update(node_json(result.data));
  object["notes"] = result.notes;
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace gegen::report
