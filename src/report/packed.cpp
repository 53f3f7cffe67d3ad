#include "report/packed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "report/formats.hpp"

namespace gegen {
namespace {

using Packed = nlohmann::json;

struct DigitsWouldChange : std::exception {};

Packed fields_of(const Value& value) {
  const auto standard_error = value.standard_error();
  return {value.decimal(), value.error(),  value.grade(),
          value.exact(),   value.reason(), standard_error ? Packed(*standard_error) : Packed()};
}

/// A value is only made by rounding, so this finds a number that rounds to these digits and this
/// error. The caller compares the outcome.
Value rounding_to(const std::string& decimal, const std::string& error, Grade grade,
                  const Packed& standard_error) {
  if (error == "0" && standard_error.is_null()) return Value::integer(decimal);
  // An error is rounded up to two digits.
  constexpr double just_below = 0.999;
  const auto spread = split(error, "e");
  const long error_place = spread.size() > 1 ? std::stol(spread[1]) : 0;
  double radius = just_below * read_real_number(spread[0]).value();
  const auto radius_text = [&] { return fmt::format("{:.12f}e{}", radius, error_place); };
  if (!standard_error.is_null())
    return Value::sampled(read_real_number(decimal).value_or(0), standard_error,
                          read_real_number(radius_text()).value_or(0));
  auto parts = split(decimal, "e");
  const auto first = parts[0].find_first_of("123456789");
  if (first == std::string::npos) return Value::rounded("0", radius_text(), grade, 1);
  if (parts[0].find('.') == std::string::npos) parts[0] += '.';
  const auto digits =
      std::ranges::count_if(parts[0].substr(first), [](char c) { return c != '.'; });
  const long last_place = (parts.size() > 1 ? std::stol(parts[1]) : 0) -
                          static_cast<long>(parts[0].size() - 1 - parts[0].find('.'));
  // A radius above half the last place would cost a digit, so dropped digits carry that half.
  const double unit = std::pow(10.0, static_cast<double>(last_place - error_place));
  if (radius > 0.4999 * unit) parts[0] += "4999", radius -= 0.4999 * unit;
  return Value::rounded(join(parts, "e"), radius_text(), grade, static_cast<int>(digits));
}

Value value_from(const Packed& fields) {
  const Grade grade = fields[2];
  // The lowest grade clears the closed form that a whole number comes with.
  const Value digits =
      rounding_to(fields[0], fields[1], grade, fields[5]).with_grade(Grade::sampled);
  return digits.with_exact(fields[3]).with_grade(grade).with_reason(fields[4]);
}

}  // namespace

// The library finds these by their names, beside the types.

void to_json(Packed& packed, const Value& value) {
  packed = fields_of(value);
  if (fields_of(value_from(packed)) != packed) throw DigitsWouldChange();
}
void from_json(const Packed& packed, Value& value) { value = value_from(packed); }
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Formula, text, latex)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Integers, joined)

/// The index of its type, and its content.
void to_json(Packed& packed, const Node& node) {
  packed = Packed::array({node.content().index()});
  std::visit(
      [&]<class Content>(const Content& content) {
        if constexpr (!std::is_same_v<Content, std::monostate>) packed.push_back(Packed(content));
      },
      node.content());
}

void from_json(const Packed& packed, Node& node) {
  const auto read_one_of = [&]<std::size_t... index>(std::index_sequence<index...>) {
    ((packed[0] == index + 1
          ? void(node = packed[1].get<std::variant_alternative_t<index + 1, Node::Content>>())
          : void()),
     ...);
  };
  node = Node();
  read_one_of(std::make_index_sequence<std::variant_size_v<Node::Content> - 1>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Table, title, columns, rows, keys)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Series, label, style, x, y, y_error, point_labels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plot, title, x_label, y_label, log_x, log_y, series)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Summary::Entry, key, heading, cell, panel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Summary, caption, entries, details, drawn_detail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, data, plots, notes, status, command)

std::optional<std::string> report::packed(const Result& result) {
  try {
    Packed whole(result);
    if (result.csv) whole["csv"] = *result.csv;
    if (result.summary) whole["summary"] = *result.summary;
    std::string bytes;
    Packed::to_cbor(whole, bytes);
    return bytes;
  } catch (const DigitsWouldChange&) {
    return std::nullopt;
  }
}

Result report::unpacked(std::string_view bytes) {
  const Packed whole = Packed::from_cbor(bytes.begin(), bytes.end());
  auto result = whole.get<Result>();
  if (whole.contains("csv")) result.csv = whole["csv"].get<Table>();
  if (whole.contains("summary")) result.summary = whole["summary"].get<Summary>();
  return result;
}

}  // namespace gegen
