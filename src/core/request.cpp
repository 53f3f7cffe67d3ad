#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/c_locale.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "gegen/command.hpp"
#include "gegen/errors.hpp"

namespace gegen {
namespace {

std::string flag_of(const Option& option) {
  if (option.kind == Option::Kind::positional) return "the " + option.name;
  std::string flag = option.letter != 0 ? std::string{'-', option.letter} : "--" + option.name;
  if (option.called.empty() && (option.letter == 0 || option.name.size() == 1)) return flag;
  return "the " + (option.called.empty() ? option.name : option.called) + " (" + flag + ")";
}

template <class Number>
std::string range_text(Number least, Number most) {
  return " from " + brief_decimal(static_cast<double>(least)) + " to " +
         brief_decimal(static_cast<double>(most));
}

/// The shortest decimal within `slack` of a number, so that 0:1:0.1 holds 0.3 and not
/// 0.30000000000000004.
double shortest_near(double number, double slack) {
  if (std::abs(number) <= slack) return 0;
  for (int digits = 1; digits < 17; ++digits) {
    std::array<char, 32> text{};
    std::to_chars(text.data(), &text.back(), number, std::chars_format::general, digits);
    if (const auto rounded = read_real_number(text.data());
        rounded && std::abs(*rounded - number) <= slack)
      return *rounded;
  }
  return number;
}

/// Appends first, first + step, … or first, first × step, … up to last. False if that is empty
/// or too long.
template <class Number>
bool append_range(std::vector<Number>& points, Number first, Number last, double step,
                  bool geometric) {
  const auto low = static_cast<double>(first);
  const auto high = static_cast<double>(last);
  const double steps =
      geometric ? std::log(high / low) / std::log(step) : static_cast<double>(last - first) / step;
  if (!(steps >= 0 && steps + static_cast<double>(points.size()) < limits::sweep_points))
    return false;
  // The rounding of the ends may leave the last point just outside.
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  const bool is_rounded = !geometric && !std::is_integral_v<Number>;
  const double lost = is_rounded ? epsilon * (std::abs(low) + std::abs(high)) / std::abs(step) : 0;
  for (int i = 0; i <= static_cast<int>(steps + std::clamp(lost, 1e-9, 0.5)); ++i) {
    const double offset = geometric ? low * std::pow(step, i) - low : step * i;
    if constexpr (std::is_integral_v<Number>) {
      const Number exact_step = std::llround(step);
      const bool stays_whole = geometric && i > 0 && static_cast<double>(exact_step) == step;
      points.push_back(stays_whole ? points.back() * exact_step : first + std::llround(offset));
    } else {
      // A power of the step is rounded more than a multiple of it.
      const double slack = geometric ? 1e-13 * std::abs(first + offset)
                                     : epsilon * (std::abs(first) + std::abs(offset));
      points.push_back(i == 0 ? first : shortest_near(first + offset, slack));
    }
  }
  return true;
}

template <class Number, class Read>
std::optional<std::vector<Number>> read_sweep(std::string_view text, Read read, Number least,
                                              Number most) {
  const auto in_range = [&](std::optional<Number> n) { return n && *n >= least && *n <= most; };
  std::vector<Number> points;
  for (const auto& item : split(text, ",")) {
    const auto parts = split(join(split(item, ".."), ":"), ":");
    const auto first = read(parts[0]);
    const auto last = read(parts[parts.size() > 1 ? 1 : 0]);
    if (parts.size() > 3 || !in_range(first) || !in_range(last)) return std::nullopt;
    if (parts.size() == 1) {
      points.push_back(*first);
      continue;
    }
    std::string_view step_text = parts.size() == 3 ? trim(parts[2]) : "1";
    const bool geometric = step_text.starts_with('x') || step_text.starts_with('*');
    const auto step = read_real_number(step_text.substr(geometric ? 1 : 0));
    if (!step || !append_range(points, *first, *last, *step, geometric)) return std::nullopt;
  }
  return points;
}

const std::string sweep_forms = ", as in 100,200 or 1..8 or 0:100:25 or 10:1e4:x10, at most " +
                                std::to_string(limits::sweep_points) + " of them";

}  // namespace

Request::Request(std::vector<Option> options, const Arguments& arguments)
    : options_(std::move(options)) {
  std::vector<std::string> names;
  for (const auto& known : options_) names.push_back(known.name);
  for (const auto& [key, text] : arguments) {
    std::string name = key;
    std::ranges::replace(name, '_', '-');
    const auto known = std::ranges::find_if(options_, [&](const Option& candidate) {
      return candidate.name == name || std::string(1, candidate.letter) == name;
    });
    if (known == options_.end())
      throw InputError("unknown option " + key + suggestion(name, names));
    if (!given_.emplace(known->name, text).second)
      throw InputError(flag_of(*known) + " is given twice");
  }
  std::string taken;
  for (const auto& known : options_) {
    const bool is_positional = known.kind == Option::Kind::positional;
    if (known.required && !given(known.name))
      throw InputError(flag_of(known) + " is missing: " + known.help +
                       (is_positional ? taken : ""));
    if (is_positional && given(known.name))
      taken = "; '" + text(known.name).substr(0, 60) + "' was taken as " + flag_of(known);
  }
}

const Option& Request::option(const std::string& name) const {
  const auto known = std::ranges::find(options_, name, &Option::name);
  if (known == options_.end()) throw std::logic_error("the command has no option " + name);
  return *known;
}

void Request::refuse(const std::string& name, const std::string& expected) const {
  throw InputError(flag_of(option(name)) + " must be " + expected + ", not '" +
                   text(name).substr(0, 60) + "'");
}

bool Request::given(const std::string& name) const { return given_.contains(name); }

bool Request::differs_from_default(const std::string& name) const {
  return given(name) && text(name) != option(name).fallback;
}

bool Request::has(const std::string& name) const {
  const auto known = std::ranges::find(options_, name, &Option::name);
  return given(name) || (known != options_.end() && !known->fallback.empty());
}

std::string Request::text(const std::string& name) const {
  if (given(name)) return given_.at(name);
  const Option& known = option(name);
  if (known.fallback.empty()) throw InputError(flag_of(known) + " is missing: " + known.help);
  return known.fallback;
}

bool Request::flag(const std::string& name) const {
  return given(name) && choice(name, {"true", "false"}) == "true";
}

std::string Request::choice(const std::string& name,
                            const std::vector<std::string>& choices) const {
  const std::string typed = lower_case(trim(text(name)));
  for (const auto& known : choices)
    if (lower_case(known) == typed) return known;
  refuse(name, "one of " + join(choices, ", "));
}

std::int64_t Request::integer(const std::string& name, std::int64_t least,
                              std::int64_t most) const {
  const auto number = read_whole_number(text(name));
  if (!number || *number < least || *number > most)
    refuse(name, "a whole number" + range_text(least, most) + " (the limit)");
  return *number;
}

double Request::real(const std::string& name, double least, double most) const {
  const auto number = read_real_number(text(name));
  if (!number || *number < least || *number > most)
    refuse(name, "a number" + range_text(least, most));
  return *number;
}

std::vector<std::int64_t> Request::integers(const std::string& name, std::int64_t least,
                                            std::int64_t most) const {
  auto points = read_sweep(text(name), read_whole_number, least, most);
  if (!points) refuse(name, "whole numbers" + range_text(least, most) + sweep_forms);
  return std::move(*points);
}

std::vector<double> Request::reals(const std::string& name, double least, double most) const {
  auto points = read_sweep(text(name), read_real_number, least, most);
  if (!points) refuse(name, "numbers" + range_text(least, most) + sweep_forms);
  return std::move(*points);
}

}  // namespace gegen
