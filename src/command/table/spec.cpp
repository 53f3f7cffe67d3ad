#include "command/table/spec.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "command/sweep/grid.hpp"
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

using Entries = std::vector<std::pair<std::string, const toml::node*>>;

void sort_as_in_file(Entries& entries) {
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
}

/// The entries of a TOML table in the order of the file, since the library sorts them by key.
Entries entries_of(const toml::node* node, const std::string& name) {
  Entries entries;
  if (node == nullptr) return entries;
  if (!node->is_table()) refuse_at(*node, name + " must be a table of keys and values");
  for (const auto& [key, value] : *node->as_table()) entries.emplace_back(key.str(), &value);
  sort_as_in_file(entries);
  return entries;
}

/// With the entries of each table `set` in its place, as set.sigma.
Entries with_parameters_spelled_out(const Entries& typed) {
  Entries entries;
  for (const auto& [key, node] : typed) {
    if (key != "set") {
      if (key.starts_with(parameter_prefix)) refuse_at(*node, "write " + key + " without quotes");
      entries.emplace_back(key, node);
      continue;
    }
    for (const auto& [name, value] : entries_of(node, "set"))
      entries.emplace_back(std::string(parameter_prefix) + name, value);
  }
  sort_as_in_file(entries);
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
  if (key.starts_with(parameter_prefix) || option_named(command, key)) return;
  std::vector<std::string> names;
  for (const auto& option : command.options) names.push_back(option.name);
  refuse_at(node, command.name + " has no option " + key + suggestion(key, names));
}

Settings options_of(const toml::node* node, const Command& command, bool has_text = false) {
  Settings options;
  for (const auto& [key, value] :
       with_parameters_spelled_out(entries_of(node, has_text ? "a case" : "options"))) {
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
  if (key.starts_with(parameter_prefix)) {
    const std::string name = fmt::format("line {}: {}", node.source().begin.line, key);
    const std::string list = report::cell_text(setting_of(node));
    for (const auto& entry : read_constants(name, list, limits::sweep_points).entries)
      values.push_back(entry.cell());
  } else if (text.find_first_of("0123456789-") == 0 &&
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
  Entries swept = entries_of(part["sweep"], "sweep");
  if (part["set"] != nullptr) swept.emplace_back("set", part["set"]);
  swept = with_parameters_spelled_out(swept);
  for (const auto& [key, node] : swept) {
    require_option(command, key, *node);
    if (std::ranges::count(swept, key, &Entries::value_type::first) > 1)
      refuse_at(*node, key + " is given twice");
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
  const Section section(node, "plot", {"x", "y", "by", "log", "phases"});
  const std::string log = section.text("log");
  if (log.find_first_not_of("xy") != std::string::npos) refuse_at(node, "log must be x, y or xy");
  PlotSpec plot{section.text("x"),
                {},
                section.text("by"),
                log.find('x') != std::string::npos,
                log.find('y') != std::string::npos};
  for (const auto* item : items_of(section["y"]))
    plot.y.push_back(report::cell_text(setting_of(*item)));
  plot.shows_phases = section.get<bool>("phases", "true or false").value_or(false);
  if (plot.shows_phases && (!plot.y.empty() || !log.empty()))
    refuse_at(node, "a plot of phases chooses its own y and log");
  if (plot.x.empty() || (plot.y.empty() && !plot.shows_phases))
    refuse_at(node, "a plot needs the columns x and y");
  return plot;
}

/// A parameter may be of no use in some cases or columns, but not in all.
void require_parameters_used(const PartSpec& part, const toml::node& node) {
  std::set<std::string> unused;
  const auto collect = [&](const Settings& settings) {
    for (const auto& [key, value] : settings)
      if (key.starts_with(parameter_prefix)) unused.insert(key.substr(parameter_prefix.size()));
  };
  collect(part.options);
  for (const auto& one : part.cases) collect(one.options);
  for (const auto& column : part.columns) collect(column.options);
  auto columns = part.columns;
  columns.emplace_back();
  for (const auto& one : part.cases)
    for (const auto& column : columns) {
      if (unused.empty()) return;
      const Job job = job_for(part, one, column);
      std::erase_if(unused, [&](const std::string& name) {
        return uses_parameter(find_command(job.command), job.arguments, name);
      });
    }
  if (!unused.empty()) refuse_at(node, "no formula uses the parameter " + *unused.begin());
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
  require_parameters_used(part, node);
  return part;
}

}  // namespace

Job job_for(const PartSpec& part, const CaseSpec& one, const ColumnSpec& column) {
  const Command& command = find_command(column.command.empty() ? part.command : column.command);
  Arguments arguments;
  Arguments parameters;
  for (const Settings* settings : {&part.options, &one.options, &column.options})
    for (const auto& [key, value] : *settings) {
      const bool* flag = value.get_if<bool>();
      const std::string text = flag == nullptr ? report::cell_text(value)
                               : *flag         ? "true"
                                               : "false";
      if (key.starts_with(parameter_prefix)) {
        parameters[key.substr(parameter_prefix.size())] = text;
      } else if (const auto name = option_named(command, key)) {
        arguments[*name] = text;
      }
    }
  std::erase_if(arguments, [](const auto& argument) { return argument.second.empty(); });
  std::vector<std::string> assignments;
  for (const auto& [name, text] : parameters)
    if (uses_parameter(command, arguments, name)) assignments.push_back(name + "=" + text);
  if (!assignments.empty()) arguments["set"] = join(assignments, ",");
  return {command.name, arguments};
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
                                           "rows",  "columns", "round",   "plot",  "set"};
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
