#pragma once

#include <span>
#include <stdexcept>
#include <string_view>

#include "command/table/spec.hpp"
#include "core/text.hpp"
#include "gegen/gegen.hpp"
#include "model/model.hpp"
#include "report/latex.hpp"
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

/// A question is refused, or runs out of time, or has an answer that prints.
inline void check_question(std::string_view command, const OrderedArguments& arguments) {
  try {
    const Result result = run_in_order(command, arguments, {.timeout = 0.05});
    for (const Format format :
         {Format::text, Format::json, Format::csv, Format::markdown, Format::latex, Format::html})
      if (render(result, format).empty() && format != Format::csv)
        throw std::logic_error("a result prints as nothing");
  } catch (const InputError&) {
    return;
  } catch (const NotReached&) {
    return;
  }
}

/// The typesetter reads a model again, also one that is refused.
inline void check_model(std::string_view text) {
  check_parser(text);
  static_cast<void>(report::formula_latex(text));
  static_cast<void>(report::sentence_latex(text));
  check_question("predict", {{"model", std::string(text)}, {"d", "40"}, {"max-degree", "2"}});
}

/// The first line is a command, and each other line is "option=value". So this reaches the readers
/// of lists, ranges, parameters, groups, priors, input laws and power sums. The commands that touch
/// files or fill the memory are left out.
inline void check_options(std::string_view text) {
  const auto lines = split(text, "\n");
  if (lines.empty() || is_one_of(lines[0], "table verify") || lines[0].ends_with("simulate"))
    return;
  OrderedArguments arguments{{"threads", "1"}};
  for (const std::string& line : std::span(lines).subspan(1))
    if (const std::size_t sign = line.find('='); sign != std::string::npos)
      arguments.emplace_back(line.substr(0, sign), line.substr(sign + 1));
  check_question(lines[0], arguments);
}

/// A text is refused, or it is a table spec with a command in each part.
inline void check_spec(std::string_view text) {
  try {
    for (const auto& part : command::parse_table_spec(text).parts) {
      if (part.command.empty()) throw std::logic_error("a part without a command was accepted");
      for (const auto& column : part.columns)
        if (!part.cases.empty()) static_cast<void>(job_for(part, part.cases.back(), column));
    }
  } catch (const InputError&) {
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
