#include "present/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/model.hpp"

namespace gegen::present {

Result result_of(const Answer& answer) {
  Result result;
  result.status = answer.status;
  result.notes = answer.notes;
  return result;
}

Result result_of(const Answer& answer, const ModelSpec& model) {
  Result result = result_of(answer);
  result.data.set("model", model.text)
      .set("input", model::parse_input_law(model.input).text)
      .set("norm_seen", model.norm_seen);
  return result;
}

void add_quotations(const Quotations& more, Quotations& all) {
  // Each is sought in every cell. Past so many, the others stay text.
  constexpr std::size_t most = 500;
  for (const auto kind : {&Quotations::formulas, &Quotations::words})
    for (const std::string& text : more.*kind)
      if ((all.*kind).size() < most && std::ranges::count(all.*kind, text) == 0)
        (all.*kind).push_back(text);
}

std::string model_title(const ModelSpec& model, std::optional<std::int64_t> d) {
  const std::string input = model::parse_input_law(model.input).text;
  return fmt::format("{}, {} input{}{}", model.text, input == "gaussian" ? "Gaussian" : input,
                     d ? fmt::format(", d = {}", *d) : "", model.norm_seen ? "" : ", norm hidden");
}

}  // namespace gegen::present
