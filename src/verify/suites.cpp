#include "verify/suites.hpp"

#include "syntax/parser.hpp"

namespace gegen::verify {

theory::Transform typed_transform(const char* text) {
  return {theory::Transform::Kind::typed, syntax::parse(text, {.symbols = {"y"}})};
}

std::vector<double> measure(const model::Model& model, const Settings& settings, std::int64_t d,
                            std::int64_t m, const sim::Trials& trials, std::size_t column) {
  const sim::Point point{d, m, procedure_for(model, d, completed(model, d, settings))};
  sim::Journal journal;
  sweep({point}, trials, journal);
  return column_of(journal, point, trials, column);
}

}  // namespace gegen::verify
