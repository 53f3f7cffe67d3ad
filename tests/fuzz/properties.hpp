#pragma once

#include <stdexcept>
#include <string_view>

#include "gegen/gegen.hpp"
#include "model/model.hpp"
#include "syntax/parser.hpp"
#include "verify/reader/run_file.hpp"

/// What must hold for any bytes. A breach throws std::logic_error, or whatever was not foreseen.
namespace gegen::fuzz {

/// A text is refused, or it is a model that prints.
inline void check_parser(std::string_view text) {
  try {
    for (const auto& expression : model::parse_model(text).expressions())
      if (syntax::to_string(expression).empty())
        throw std::logic_error("a model prints as nothing");
  } catch (const InputError&) {
    return;
  }
}

/// A question about it is refused, or runs out of time, or has an answer that prints.
inline void check_model(std::string_view text) {
  check_parser(text);
  try {
    const Result result =
        run("predict",
            {{"model", std::string(text)}, {"d", "40"}, {"max-degree", "2"}, {"timeout", "0.05"}});
    for (const Format format : {Format::text, Format::json, Format::latex})
      if (render(result, format).empty()) throw std::logic_error("a result prints as nothing");
  } catch (const InputError&) {
    return;
  } catch (const NotReached&) {
    return;
  }
}

/// A text is refused, or it gives runs, each within its range.
inline void check_run_file(std::string_view text) {
  const verify::Reading guided{
      .columns = {{"m", "2"}}, .where = {{"1", "100"}}, .d = 100, .runs = 4};
  for (const verify::Reading& reading : {verify::Reading{}, guided}) {
    try {
      const auto runs = verify::parse_run_file(text, reading).runs;
      if (runs.empty()) throw std::logic_error("a file without runs was accepted");
      for (const auto& [d, m, value, count, deviation, series] : runs)
        if (!(d >= 2 && m >= 1 && value >= 0 && value <= 1 && count >= 1) || deviation < 0)
          throw std::logic_error("a run is out of range");
    } catch (const InputError&) {
      continue;
    }
  }
}

}  // namespace gegen::fuzz
