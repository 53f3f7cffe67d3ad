#include "command/table/spec.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "command/table/nesting.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "gegen/format.hpp"
#include "report/formats.hpp"

namespace gegen::command {
namespace {

[[noreturn]] void refuse_at(const toml::node& node, const std::string& cause) {
  throw InputError(fmt::format("line {}: {}", node.source().begin.line, cause));
}

/// The entries of a TOML table in the order of the file, since the library sorts them by key.
std::vector<std::pair<std::string, const toml::node*>> entries_of(const toml::node* node,
                                                                  const std::string& name) {
  std::vector<std::pair<std::string, const toml::node*>> entries;
  if (node == nullptr) return entries;
  if (!node->is_table()) refuse_at(*node, name + " must be a table of keys and values");
  for (const auto& [key, value] : *node->as_table()) entries.emplace_back(key.str(), &value);
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

/// A table whose keys are all among the known ones.
class Section {
 public:
  Section(const toml::node& node, const std::string& name, const std::vector<std::string>& known)
      : table_(node.as_table()) {
    for (const auto& [key, value] : entries_of(&node, name))
      if (std::ranges::find(known, key) == known.end())
        refuse_at(*value, "unknown key " + key + suggestion(key, known) + " in " + name);
  }
  [[nodiscard]] const toml::node* operator[](const std::string& key) const {
    return table_->get(key);
  }

  template <class T>
  [[nodiscard]] std::optional<T> get(const std::string& key, const char* kind) const {
    const toml::node* node = (*this)[key];
    if (node != nullptr && !node->is<T>()) refuse_at(*node, key + " must be " + kind);
    return node == nullptr ? std::nullopt : node->value<T>();
  }
  [[nodiscard]] std::string text(const std::string& key) const {
    return get<std::string>(key, "text in quotes").value_or("");
  }

 private:
  const toml::table* table_;
};

/// The items of a list; anything else is a list of one.
std::vector<const toml::node*> items_of(const toml::node* node) {
  if (node == nullptr) return {};
  if (!node->is_array()) return {node};
  if (node->as_array()->empty()) refuse_at(*node, "the list is empty");
  std::vector<const toml::node*> items;
  for (const auto& item : *node->as_array()) items.push_back(&item);
  return items;
}

Node setting_of(const toml::node& node) {
  if (node.is_string()) return node.value<std::string>();
  if (node.is_integer()) return node.value<std::int64_t>();
  if (node.is_floating_point()) return node.value<double>();
  if (node.is_boolean()) return node.value<bool>();
  if (!node.is_array()) refuse_at(node, "a value must be text, a number, true, false or a list");
  std::vector<std::string> parts;
  for (const auto* item : items_of(&node)) parts.push_back(report::cell_text(setting_of(*item)));
  return join(parts, ",");
}

const Command& command_at(const toml::node& node, const std::string& name) {
  if (name.empty() || name == "table")
    refuse_at(node, "a command other than table is needed, such as command = \"spectrum\"");
  try {
    return find_command(name);
  } catch (const InputError& error) {
    refuse_at(node, error.what());
  }
}

void require_option(const Command& command, const std::string& key, const toml::node& node) {
  if (option_named(command, key)) return;
  std::vector<std::string> names;
  for (const auto& option : command.options) names.push_back(option.name);
  refuse_at(node, command.name + " has no option " + key + suggestion(key, names));
}

Settings options_of(const toml::node* node, const Command& command, bool has_text = false) {
  Settings options;
  for (const auto& [key, value] : entries_of(node, has_text ? "a case" : "options")) {
    if (has_text && key == "text") continue;
    require_option(command, key, *value);
    options.emplace_back(key, setting_of(*value));
  }
  return options;
}

/// The values of one swept option. Text such as "1..8" or "10:1e4:x10" is a range.
std::vector<Node> swept_values(const std::string& key, const toml::node& node) {
  std::vector<Node> values;
  const std::string text = node.value_or(std::string());
  if (text.find_first_of("0123456789-") == 0 &&
      (text.find(':') != std::string::npos || text.find("..") != std::string::npos)) {
    for (const double x : Request({{key}}, {{key, text}}).reals(key, -1e300, 1e300))
      values.push_back(x == std::round(x) && std::abs(x) < 9e18 ? Node(std::llround(x)) : Node(x));
  } else {
    for (const auto* item : items_of(&node)) values.push_back(setting_of(*item));
  }
  return values;
}

std::vector<CaseSpec> cases_of(const Section& part, const Command& command) {
  std::vector<CaseSpec> cases;
  for (const auto* item : items_of(part["cases"])) {
    cases.push_back({options_of(item, command, true), {}});
    for (const auto& [key, value] : entries_of(item->as_table()->get("text"), "text"))
      cases.back().text.emplace_back(key, setting_of(*value));
  }
  if (cases.empty()) cases.emplace_back();
  for (const auto& [key, node] : entries_of(part["sweep"], "sweep")) {
    require_option(command, key, *node);
    const auto values = swept_values(option_named(command, key).value_or(key), *node);
    if (cases.size() * values.size() > limits::sweep_points)
      refuse_at(*node, fmt::format("a sweep is limited to {} cases", limits::sweep_points));
    std::vector<CaseSpec> product;
    for (const auto& known : cases)
      for (const auto& value : values) product.emplace_back(known).options.emplace_back(key, value);
    cases = std::move(product);
  }
  return cases;
}

ColumnSpec column_of(const std::string& heading, const toml::node& node, const Command& command) {
  if (node.is_string()) return {heading, node.value_or(std::string())};
  const Section column(node, "the column " + heading, {"path", "command", "options"});
  if (column["path"] == nullptr) refuse_at(node, "the column " + heading + " needs a path");
  const std::string own = column.text("command");
  return {heading, column.text("path"), own,
          options_of(column["options"], own.empty() ? command : command_at(node, own))};
}

PlotSpec plot_of(const toml::node& node) {
  const Section section(node, "plot", {"x", "y", "by", "log"});
  const std::string log = section.text("log");
  if (log.find_first_not_of("xy") != std::string::npos) refuse_at(node, "log must be x, y or xy");
  PlotSpec plot{section.text("x"),
                {},
                section.text("by"),
                log.find('x') != std::string::npos,
                log.find('y') != std::string::npos};
  for (const auto* item : items_of(section["y"]))
    plot.y.push_back(report::cell_text(setting_of(*item)));
  if (plot.x.empty() || plot.y.empty()) refuse_at(node, "a plot needs the columns x and y");
  return plot;
}

PartSpec part_of(const toml::node& node, const Section& section) {
  const Command& command = command_at(section["command"] != nullptr ? *section["command"] : node,
                                      section.text("command"));
  PartSpec part{section.text("title"),
                command.name,
                options_of(section["options"], command),
                cases_of(section, command),
                section.text("rows"),
                {},
                {},
                {}};
  if (const auto* columns = section["columns"]; columns != nullptr && columns->is_array()) {
    for (const auto* path : items_of(columns))
      part.columns.push_back(column_of(path->value_or(std::string()), *path, command));
  } else {
    for (const auto& [heading, column] : entries_of(columns, "columns"))
      part.columns.push_back(column_of(heading, *column, command));
  }
  if (!part.rows.empty() && part.columns.empty()) refuse_at(node, "rows needs columns");
  if (const auto round = section.get<std::int64_t>("round", "a whole number")) {
    if (*round < 1 || *round > limits::digits)
      refuse_at(*section["round"], fmt::format("round must be from 1 to {}", limits::digits));
    part.round = static_cast<int>(*round);
  }
  if (section["plot"] != nullptr) part.plot = plot_of(*section["plot"]);
  return part;
}

}  // namespace

std::optional<std::string> option_named(const Command& command, std::string key) {
  std::ranges::replace(key, '_', '-');
  for (const auto& option : command.options)
    if (option.name == key || (option.letter != 0 && std::string(1, option.letter) == key))
      return option.name;
  return std::nullopt;
}

TableSpec parse_table_spec(std::string_view text) {
  require_shallow(text);
  toml::table root;
  try {
    root = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("line {}: {}", error.source().begin.line, error.description()));
  }
  if (const auto* schema = root.get("schema");
      schema != nullptr && schema->value<std::int64_t>() != schema_version)
    refuse_at(*schema,
              fmt::format("this version of gegen reads specs of schema {} only", schema_version));
  const std::vector<std::string> part_keys{"title", "command", "options", "cases", "sweep",
                                           "rows",  "columns", "round",   "plot"};
  std::vector<std::string> keys{"schema", "about", "sampled", "part", "title"};
  if (!root.contains("part")) keys.insert(keys.end(), part_keys.begin(), part_keys.end());
  const Section top(root, "the spec", keys);
  TableSpec spec{top.text("title"),
                 std::string(trim(top.text("about"))),
                 top.get<bool>("sampled", "true or false").value_or(false),
                 {}};
  for (const auto* part : items_of(top["part"]))
    spec.parts.push_back(part_of(*part, Section(*part, "a part", part_keys)));
  if (spec.parts.empty()) spec.parts.emplace_back(part_of(root, top)).title.clear();
  return spec;
}

}  // namespace gegen::command
