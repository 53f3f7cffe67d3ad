#include "calculus/scale.hpp"

namespace gegen::calculus {
namespace {

int compare_bases(const Scale::Part& a, const Scale::Part& b) {
  if (a.base && b.base) return a.base == b.base ? 0 : compare(*a.base, *b.base);
  if (a.base || b.base) return compare(base_of(a), base_of(b));
  return a.logarithms < b.logarithms ? 1 : a.logarithms > b.logarithms ? -1 : 0;
}

/// Calls visit(part of a, part of b) for each base, the fastest first, until it returns true.
/// A part that is missing is nullptr.
template <class Visit>
void for_each_base(const Scale& a, const Scale& b, const Visit& visit) {
  auto i = a.parts.begin();
  auto j = b.parts.begin();
  while (i != a.parts.end() || j != b.parts.end()) {
    const int order = i == a.parts.end() ? -1 : j == b.parts.end() ? 1 : compare_bases(*i, *j);
    const Scale::Part* left = order >= 0 ? &*i++ : nullptr;
    const Scale::Part* right = order <= 0 ? &*j++ : nullptr;
    if (visit(left, right)) return;
  }
}

int decided(const std::optional<int>& sign) {
  if (!sign) throw Undecided();
  return *sign;
}

/// What tends to ∞ passes any number from some point on. This one dwarfs every coefficient.
Ball beyond_all() { return ldexp(Ball(1), 1L << 60); }

}  // namespace

Scale Scale::iterated_log(int logarithms) { return {{{1, logarithms + 1}}}; }
Scale Scale::power_of_x(const Coefficient& power) { return pow(iterated_log(0), power); }

Scale base_of(const Scale::Part& part) {
  return part.base ? *part.base : Scale::iterated_log(part.logarithms);
}

Scale::Part part_of(const Coefficient& factor, const Scale& base) {
  const auto& first = base.parts.front();
  if (base.parts.size() == 1 && first.logarithms > 1 && first.factor.rational() == 1)
    return {factor, first.logarithms - 1};
  return {factor, 0, std::make_shared<const Scale>(base)};
}

int compare(const Scale& a, const Scale& b) {
  int order = 0;
  for_each_base(a, b, [&](const Scale::Part* left, const Scale::Part* right) {
    order = left == nullptr    ? -decided(right->factor.sign())
            : right == nullptr ? decided(left->factor.sign())
                               : decided(compare(left->factor, right->factor));
    return order != 0;
  });
  return order;
}

Scale operator*(const Scale& a, const Scale& b) {
  Scale product;
  for_each_base(a, b, [&](const Scale::Part* left, const Scale::Part* right) {
    Scale::Part part = left == nullptr ? *right : *left;
    if (left != nullptr && right != nullptr) part.factor = left->factor + right->factor;
    if (!part.factor.is_zero()) product.parts.push_back(std::move(part));
    return false;
  });
  return product;
}

Scale operator/(const Scale& a, const Scale& b) { return a * pow(b, -1); }

Scale pow(Scale scale, const Coefficient& exponent) {
  if (exponent.is_zero()) return {};
  for (auto& part : scale.parts) part.factor = part.factor * exponent;
  return scale;
}

Range HalfLine::range(const Scale& scale) const {
  if (scale.parts.empty()) return 1;
  const auto& first = scale.parts.front();
  if (!start_) {
    const auto sign = first.factor.sign();
    return {sign == 1 ? beyond_all() : 0, sign == -1 ? 1 / beyond_all() : Range::infinity()};
  }
  // Σ c_j b_j = b_0 (c_0 + Σ c_j b_j/b_0)
  Range factor = first.factor.range();
  for (std::size_t j = 1; j < scale.parts.size(); ++j)
    factor = factor + scale.parts[j].factor.range() * ratio(scale.parts[j], first);
  return operate(Op::exp, factor * range_of_base(first));
}

Range HalfLine::range_of_base(const Scale::Part& part) const {
  if (part.base) return range(*part.base);
  if (!start_) return {beyond_all(), Range::infinity()};
  Ball least(*start_, Range::precision);
  for (int k = 0; k < part.logarithms; ++k) least = log(least);
  if (!least.is_positive()) throw Undecided();
  return {least, Range::infinity()};
}

Range HalfLine::ratio(const Scale::Part& slower, const Scale::Part& faster) const {
  if (slower.base || faster.base) return range(base_of(slower) / base_of(faster));
  Ball most = 1;
  for (int k = faster.logarithms; k < slower.logarithms; ++k) {
    // log(t)/t is greatest at e, and falls from there on.
    const Ball t = max(range_of_base({1, k}).low(), exp(Ball(1)));
    most *= log(t) / t;
  }
  return {range_of_base(slower).low() * 0, most};
}

}  // namespace gegen::calculus
