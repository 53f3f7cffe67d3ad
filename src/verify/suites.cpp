#include "verify/suites.hpp"

#include "syntax/parser.hpp"

namespace gegen::verify {

theory::Transform typed_transform(const char* text) {
  return {theory::Transform::Kind::typed, syntax::parse(text, {.symbols = {"y"}})};
}

std::array<std::vector<double>, 2> measure(const model::Model& model, const Settings& settings,
                                           std::int64_t d, std::int64_t m,
                                           const sim::Trials& trials) {
  const sim::Point point{d, m, procedure_for(model, d, completed(model, d, settings))};
  sim::Journal journal;
  sweep({point}, trials, journal);
  return {column_of(journal, point, trials, 0), column_of(journal, point, trials, 1)};
}

sim::Estimate median_time(const model::Model& model, Settings settings, std::int64_t d,
                          std::int64_t limit, const sim::Trials& trials) {
  settings.search = true;
  return sim::time_quantile(measure(model, settings, d, limit, trials)[1], 0.5,
                            resolution_of_times(settings))
      .value_or(sim::Estimate{NAN, NAN});
}

}  // namespace gegen::verify
