#include "command/sweep/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "syntax/parameters.hpp"

namespace gegen::command {
namespace {

/// Where the formula begins within a value of this option; nothing if there is none.
std::optional<std::size_t> start_of_formula(const Option& option, const std::string& text) {
  if (option.takes == Option::Takes::text || option.takes == Option::Takes::name ||
      std::ranges::count(option.words, lower_case(trim(text))) > 0)
    return std::nullopt;
  if (option.takes != Option::Takes::input_law) return 0;
  const auto colon = text.find(':');
  return colon == std::string::npos ? std::nullopt : std::optional(colon + 1);
}

bool value_uses(const Option& option, const std::string& text, const std::string& parameter) {
  const auto start = start_of_formula(option, text);
  if (!start) return false;
  if (option.takes != Option::Takes::vector)
    return syntax::uses_name(text.substr(*start), parameter);
  return std::ranges::any_of(split_formulas(text), [&](const std::string& entry) {
    return syntax::uses_name(entry, parameter);
  });
}

std::string bound_value(const Option& option, std::string text,
                        const syntax::Parameters& parameters) {
  const auto start = start_of_formula(option, text);
  if (start && !parameters.empty()) {
    auto formulas = option.takes == Option::Takes::vector ? split_formulas(text)
                                                          : std::vector{text.substr(*start)};
    for (auto& formula : formulas) formula = syntax::with_parameters(formula, parameters);
    text = text.substr(0, *start) + join(formulas, ", ");
  }
  if (option.takes < Option::Takes::real) return text;
  return evaluated(text, option.takes == Option::Takes::real);
}

const Option& option_called(const Command& command, const std::string& name) {
  return *std::ranges::find(command.options, name, &Option::name);
}

}  // namespace

std::optional<std::string> option_named(const Command& command, std::string key) {
  std::ranges::replace(key, '_', '-');
  for (const auto& option : command.options)
    if (option.name == key || (option.letter != 0 && std::string(1, option.letter) == key))
      return option.name;
  return std::nullopt;
}

bool uses_parameter(const Command& command, const Arguments& arguments, const std::string& name) {
  for (const auto& [key, text] : arguments)
    if (value_uses(option_called(command, key), text, name)) return true;
  return false;
}

std::string Grid::Axis::key() const {
  if (option == nullptr) return name;
  if (name == "dimension" || name == "width" || !option->called.empty()) return {option->letter};
  return join(split(name, "-"), "_");
}

Grid::Grid(const Command& command, const OrderedArguments& arguments) : command_(command) {
  // A request names an option that is unknown, missing, or given by its name and its letter.
  static_cast<void>(Request(command.options, {arguments.begin(), arguments.end()}));
  std::set<std::string> seen;
  for (const auto& [key, text] : arguments) {
    const Option& option = option_called(command, option_named(command, key).value());
    if (option.name == "set") {
      add_parameters(text);
      continue;
    }
    if (!seen.insert(option.name).second) throw InputError(option.name + " is given twice");
    axes_.push_back({option.name, &option, read_list(option, text)});
  }
  std::set<std::string> keys;
  for (const Axis& axis : axes_) {
    if (axis.option == nullptr) require_used(axis.name);
    if (axis.list.is_swept && !keys.insert(axis.key()).second)
      throw InputError("both an option and a parameter called " + axis.key() +
                       " are swept: give the parameter another name");
    size_ *= axis.list.entries.size();
    if (size_ > most_rows)
      throw InputError(fmt::format("a sweep is limited to {} rows", most_rows));
  }
}

void Grid::add_parameters(const std::string& assignments) {
  std::vector<std::string> typed;
  for (const std::string& part : split_outside_brackets(assignments, ",")) {
    if (is_assignment(part)) {
      typed.push_back(part);
    } else if (!typed.empty()) {
      typed.back() += "," + part;
    } else {
      throw InputError("--set takes NAME=VALUES, as in sigma=0.5 or sigma=0:2:0.1, not '" +
                       assignments.substr(0, 60) + "'");
    }
  }
  for (const std::string_view assignment : typed) {
    const auto equals = assignment.find('=');
    const std::string name(trim(assignment.substr(0, equals)));
    if (trim(assignment.substr(equals + 1)).empty())
      throw InputError("--set " + name + " has no value");
    for (const Axis& axis : axes_)
      if (axis.option == nullptr && axis.name == name)
        throw InputError("the parameter " + name + " is given twice");
    axes_.push_back(
        {name, nullptr, read_constants("--set " + name, assignment.substr(equals + 1))});
  }
}

void Grid::require_used(const std::string& parameter) const {
  syntax::require_parameter_name(parameter);
  for (const Axis& axis : axes_)
    for (const ListEntry& entry : axis.list.entries)
      if (axis.option != nullptr && value_uses(*axis.option, entry.text, parameter)) return;
  const std::string flag = (parameter.size() == 1 ? "-" : "--") + parameter;
  throw InputError("no formula uses the parameter " + parameter + " of --set" +
                   (option_named(command_, parameter) ? "; for the option, write " + flag : ""));
}

bool Grid::is_sweep() const {
  return std::ranges::any_of(axes_, [](const Axis& axis) { return axis.list.is_swept; });
}

std::vector<std::size_t> Grid::places_of(std::size_t row) const {
  std::vector<std::size_t> places(axes_.size());
  for (std::size_t i = axes_.size(); i-- > 0;) {
    places[i] = row % axes_[i].list.entries.size();
    row /= axes_[i].list.entries.size();
  }
  return places;
}

Arguments Grid::arguments_of(std::size_t row) const {
  const auto places = places_of(row);
  const auto text_of = [&](std::size_t i) { return axes_[i].list.entries[places[i]].text; };
  syntax::Parameters parameters;
  for (std::size_t i = 0; i < axes_.size(); ++i)
    if (axes_[i].option == nullptr) parameters.emplace_back(axes_[i].name, text_of(i));
  Arguments arguments;
  for (std::size_t i = 0; i < axes_.size(); ++i)
    if (const Option* option = axes_[i].option)
      arguments[option->name] = bound_value(*option, text_of(i), parameters);
  return arguments;
}

}  // namespace gegen::command
