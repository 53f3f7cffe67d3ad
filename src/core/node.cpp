#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "gegen/result.hpp"

namespace gegen {
namespace {

bool matches(const Node* node, std::string_view wanted) {
  if (node == nullptr) return false;
  if (const auto* number = node->get_if<std::int64_t>()) return std::to_string(*number) == wanted;
  const auto* text = node->get_if<std::string>();
  return text != nullptr && *text == wanted;
}

const Node* child(const Node& parent, std::string_view step) {
  if (const auto* map = parent.get_if<Node::Map>()) {
    const auto entry = std::ranges::find(*map, step, &Node::Map::value_type::first);
    return entry == map->end() ? nullptr : &entry->second;
  }
  const auto* list = parent.get_if<Node::List>();
  if (list == nullptr) return nullptr;
  if (const auto equals = step.find('='); equals != std::string_view::npos) {
    for (const auto& row : *list)
      if (matches(child(row, step.substr(0, equals)), step.substr(equals + 1))) return &row;
    return nullptr;
  }
  std::size_t position = list->size();
  std::from_chars(step.data(), step.data() + step.size(), position);
  return position < list->size() ? &(*list)[position] : nullptr;
}

}  // namespace

Node::Node() = default;
Node::Node(std::nullptr_t) {}
Node::Node(bool flag) : content_(flag) {}
Node::Node(double number) : content_(number) {}
Node::Node(const char* text) : content_(std::string(text)) {}
Node::Node(std::string text) : content_(std::move(text)) {}
Node::Node(Formula formula) : content_(std::move(formula)) {}
Node::Node(Value value) : content_(std::move(value)) {}
Node::Node(Integers integers) : content_(std::move(integers)) {}
Node::Node(List list) : content_(std::move(list)) {}
Node::Node(Map map) : content_(std::move(map)) {}
Node::Node(const Node& other) = default;
Node::Node(Node&& other) noexcept = default;
Node& Node::operator=(const Node& other) = default;
Node& Node::operator=(Node&& other) noexcept = default;
Node::~Node() = default;

Node& Node::set(const std::string& key, Node child) {
  if (is_null()) content_ = Map();
  auto& map = std::get<Map>(content_);
  const auto entry = std::ranges::find(map, key, &Map::value_type::first);
  if (entry == map.end()) {
    map.emplace_back(key, std::move(child));
  } else {
    entry->second = std::move(child);
  }
  return *this;
}

Node& Node::push(Node child) {
  if (is_null()) content_ = List();
  std::get<List>(content_).push_back(std::move(child));
  return *this;
}

const Node* Node::find(std::string_view path) const {
  if (path.empty()) return this;
  const auto dot = path.find('.');
  const Node* next = child(*this, path.substr(0, dot));
  return next == nullptr || dot == std::string_view::npos ? next : next->find(path.substr(dot + 1));
}

const Node& Node::at(std::string_view path) const {
  const Node* node = find(path);
  if (node == nullptr) throw std::out_of_range("the result has no " + std::string(path));
  return *node;
}

double Node::number() const {
  if (const auto* whole = get_if<std::int64_t>()) return static_cast<double>(*whole);
  if (const auto* plain = get_if<double>()) return *plain;
  const auto* value = get_if<Value>();
  if (const auto nearest = value == nullptr ? std::nullopt : value->to_double()) return *nearest;
  throw std::out_of_range("this part of the result is not a number that a double can hold");
}

}  // namespace gegen
