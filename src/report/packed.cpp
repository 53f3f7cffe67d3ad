#include "report/packed.hpp"

#include <nlohmann/json.hpp>

namespace gegen {

using Packed = nlohmann::json;

struct ValueFields {
  static Packed of(const Value& value) {
    return {value.decimal_,
            value.error_,
            value.grade_,
            value.exact_,
            value.reason_,
            value.right_digits_,
            value.standard_error_ ? Packed(*value.standard_error_) : Packed()};
  }
  static void read(const Packed& packed, Value& value) {
    packed[0].get_to(value.decimal_);
    packed[1].get_to(value.error_);
    packed[2].get_to(value.grade_);
    packed[3].get_to(value.exact_);
    packed[4].get_to(value.reason_);
    packed[5].get_to(value.right_digits_);
    if (!packed[6].is_null()) value.standard_error_ = packed[6].get<double>();
  }
};

// The library finds these by their names, beside the types.

void to_json(Packed& packed, const Value& value) { packed = ValueFields::of(value); }
void from_json(const Packed& packed, Value& value) { ValueFields::read(packed, value); }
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

void to_json(Packed& packed, const Series& series) {
  packed = {series.label,
            series.style,
            series.x,
            series.y,
            series.y_error,
            series.point_labels,
            series.colour ? Packed(*series.colour) : Packed()};
}

void from_json(const Packed& packed, Series& series) {
  packed[0].get_to(series.label);
  packed[1].get_to(series.style);
  packed[2].get_to(series.x);
  packed[3].get_to(series.y);
  packed[4].get_to(series.y_error);
  packed[5].get_to(series.point_labels);
  if (!packed[6].is_null()) series.colour = packed[6].get<int>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Region, label, rgb, x, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plot, title, x_label, y_label, log_x, log_y, series, regions,
                                   x_names, caption)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Phases::Hard, spinodal, information, algorithmic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Phases, weak, weak_information, exact_information, exact_amp,
                                   hard, later_onsets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Summary::Entry, key, heading, cell, panel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Summary, caption, entries, details, drawn_detail, setup)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Quotations, formulas, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, data, plots, notes, status, command, quoted)

std::string report::packed(const Result& result) {
  Packed whole(result);
  if (result.csv) whole["csv"] = *result.csv;
  if (result.summary) whole["summary"] = *result.summary;
  if (result.summary && result.summary->phases) whole["phases"] = *result.summary->phases;
  std::string bytes;
  Packed::to_cbor(whole, bytes);
  return bytes;
}

Result report::unpacked(std::string_view bytes) {
  const Packed whole = Packed::from_cbor(bytes.begin(), bytes.end());
  auto result = whole.get<Result>();
  if (whole.contains("csv")) result.csv = whole["csv"].get<Table>();
  if (whole.contains("summary")) result.summary = whole["summary"].get<Summary>();
  if (whole.contains("phases")) result.summary->phases = whole["phases"].get<Phases>();
  return result;
}

}  // namespace gegen
