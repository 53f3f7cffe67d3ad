#include "gegen/verify.hpp"

#include <fmt/format.h>

#include <cmath>

#include "api/checks.hpp"
#include "api/simulation/judged_check.hpp"
#include "api/simulation/settings.hpp"
#include "core/text.hpp"
#include "verify/suites.hpp"

namespace gegen {
namespace {

void give_verdict(Verification& result) {
  result.verdict = result.failed > 0   ? Verdict::fail
                   : result.passed > 0 ? Verdict::pass
                                       : Verdict::inconclusive;
  result.false_alarm_rate = verify::false_alarm_rate;
  result.notes.push_back(fmt::format(
      "A check passes within its band: the allowance for finite size, plus enough "
      "standard errors for a false-alarm rate of {} over all checks. It is "
      "inconclusive if its rival is within the band too, or the prediction is too rough.",
      verify::false_alarm_rate));
  if (result.verdict == Verdict::fail) result.status = Status::verification_failed;
}

}  // namespace

std::vector<std::string> known_suites() {
  std::vector<std::string> names;
  for (const auto& suite : verify::suites()) names.push_back(suite.name);
  return names;
}

VerifyTheoryResult verify_theory(const VerifyTheoryRequest& request, const Context& context) {
  const Call call(context);
  const sim::Trials random = api::checked_trials(request.randomness, 1);
  const verify::Effort effort{request.level == VerifyTheoryRequest::Level::full, random.seed,
                              random.threads};
  VerifyTheoryResult result;
  std::vector<std::vector<verify::Check>> checks;
  std::size_t count = 0;
  for (const auto& suite : verify::suites()) {
    if (request.only && suite.name != *request.only) continue;
    result.suites.push_back({suite.name});
    count += checks.emplace_back(suite.run(effort)).size();
  }
  if (checks.empty()) throw InputError("the suite must be one of " + join(known_suites(), ", "));
  for (std::size_t i = 0; i < checks.size(); ++i)
    for (const auto& check : checks[i]) {
      result.suites[i].checks.push_back(api::judged_check(check, count));
      api::count_verdict(result.suites[i].checks.back().verdict, result);
    }
  give_verdict(result);
  return result;
}

}  // namespace gegen
