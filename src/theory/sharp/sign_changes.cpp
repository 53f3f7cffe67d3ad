#include "theory/sharp/sign_changes.hpp"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

namespace gegen::theory {

Signs sign_changes(const std::function<Reading(double)>& f,
                   const std::function<double(double, double)>& curvature, double low,
                   double high) {
  Signs signs;
  int last = 0;
  const auto note = [&](double x, const Reading& here) {
    if (!(std::abs(here.value) > here.noise)) return;
    const int sign = here.value > 0 ? 1 : -1;
    if (last == 0) signs.first = sign, signs.first_known = x;
    if (last == -sign)
      signs.changes.push_back(
          {zero_between([&](double at) { return f(at).value; }, signs.last_known, x), sign > 0});
    last = sign;
    signs.last_known = x;
  };
  // f is within M h²/8 of its chord, and its slope within M h of the chord's.
  const auto scan = [&](const auto& self, double a, const Reading& left, double b,
                        const Reading& right) -> void {
    const double bend = curvature(a, b) * (b - a) * (b - a);
    const bool keeps_sign = (left.value > 0) == (right.value > 0) &&
                            std::min(std::abs(left.value), std::abs(right.value)) > bend / 8;
    const double middle = (a + b) / 2;
    if (keeps_sign || std::abs(right.value - left.value) > bend ||
        !(bend / 8 > std::max(left.noise, right.noise)) || !(middle > a && middle < b))
      return note(b, right);
    const Reading centre = f(middle);
    self(self, a, left, middle, centre);
    self(self, middle, centre, b, right);
  };
  Reading left = f(low);
  note(low, left);
  const int steps = static_cast<int>(std::ceil(high - low));
  for (int i = 0; i < steps; ++i) {
    const double b = std::min(low + i + 1, high);
    const Reading right = f(b);
    scan(scan, low + i, left, b, right);
    left = right;
  }
  return signs;
}

double zero_between(const std::function<double(double)>& f, double low, double high) {
  std::uintmax_t steps = 200;
  const auto [a, b] = boost::math::tools::toms748_solve(
      f, low, high, boost::math::tools::eps_tolerance<double>(51), steps);
  return (a + b) / 2;
}

}  // namespace gegen::theory
