#include <fmt/format.h>

#include "sim/estimators/group_pairs.hpp"
#include "theory/groups/finite/alignment.hpp"
#include "verify/suites.hpp"

namespace gegen::verify {
namespace {

struct GroupCase {
  const char* text;
  const char* group;
  /// The same group as the simulator takes it.
  std::vector<std::vector<int>> generators;
  theory::Null null;
};

/// The test on pairs has the signal-to-noise ratio √C(m, 2)/M. Within the best irreducible alone it
/// would have √C(m, 2)/Align_m.
Check group_pairs_check(const GroupCase& of, const sim::Trials& trials) {
  constexpr int m = 32;
  const auto d = std::ssize(of.generators[0]);
  const auto model = model::parse_model(of.text, model::parse_input_law("hypercube"));
  Budget budget = Budget::of(work::hard_answer);
  const auto alignment =
      theory::finite::finite_alignment({theory::finite::CubeModel({model, d}, budget),
                                        theory::finite::read_finite_group(of.group, d), of.null, 6},
                                       {}, 0, budget)
          .value();
  const Quantity pairs = Enclosure{sqrt(numeric::Ball(m * (m - 1) / 2))};
  const bool is_independent = of.null == theory::Null::independent;
  return against_nearest({fmt::format("{}, {}, {} null, d = {}, m = {}", of.text, of.group,
                                      is_independent ? "independent" : "average", d, m),
                          "signal-to-noise ratio", pairs / alignment.pair_samples,
                          sim::signal_to_noise({model, of.generators, is_independent, m}, trials),
                          0, static_cast<double>(trials.count)},
                         {{"Align_m for the pair samples", middle_of(pairs / alignment.samples)},
                          {"m/1.25", middle_of(pairs / alignment.pair_samples) / 1.25}});
}

}  // namespace

std::vector<Check> finite_group_checks(const Effort& effort) {
  using theory::Null;
  const std::vector<int> shift{2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 1};
  std::vector<Check> checks;
  for (const GroupCase& of :
       std::vector<GroupCase>{{"x1*x2*x3", "cyclic", {shift}, Null::independent},
                              {"signed(0.8*max(x1, x2)*x4)",
                               "dihedral",
                               {shift, {12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}},
                               Null::average},
                              {"x1 + x2 + x5",
                               "translations:3x3",
                               {{2, 3, 1, 5, 6, 4, 8, 9, 7}, {4, 5, 6, 7, 8, 9, 1, 2, 3}},
                               Null::average},
                              {"x1 + x1*x2*x3",
                               "blocks:2",
                               {{2, 1, 3, 4, 5, 6}, {3, 4, 5, 6, 1, 2}, {3, 4, 1, 2, 5, 6}},
                               Null::average},
                              {"bernoulli((4 + 2*x1 + 2*x2*x3)/8)",
                               "generators:(1,2,3,4,-1,-2,-3,-4);(1,3)",
                               {{2, 3, 4, -1}, {3, 2, 1, 4}},
                               Null::independent}})
    checks.push_back(group_pairs_check(of, effort.trials(16'000, checks.size())));
  return checks;
}

}  // namespace gegen::verify
