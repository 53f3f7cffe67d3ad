#include "gegen/power_sums.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "api/checks.hpp"
#include "basis/characters.hpp"
#include "core/limits.hpp"
#include "syntax/parser.hpp"
#include "theory/deepsets/power_sums.hpp"

namespace gegen {
namespace {

/// A whole number is written in full.
Value power_sum_value(const Quantity& part, int digits) {
  const bool rational = !part.exact().empty() && part.exact().find("sqrt") == std::string::npos;
  return rational ? numeric::to_value(numeric::Rational(part.exact()), digits)
                  : part.value(digits).value();
}

void append_entry(basis::Wide128 entry, Integers& row) {
  if (!row.joined.empty()) row.joined += ',';
  // Nearly all entries are small, and 64 bits print several times faster.
  const auto small = static_cast<std::int64_t>(entry);
  if (small != entry) {
    row.joined += fmt::format("{}", entry);
    return;
  }
  std::array<char, 20> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), small).ptr;
  row.joined.append(digits.data(), end - digits.data());
}

}  // namespace

PowerSumResult power_sum(const PowerSumRequest& request, const Context& context) {
  const Call call(context);
  const auto& [f, g, n, digits] = request;
  api::require_within("N", n, 1, limits::dimension);
  api::require_within("the digits", digits, 1, limits::digits);
  const syntax::Vocabulary vocabulary{.symbols = {"i"}, .families = {"p", "t"}};
  Budget budget = Budget::of(work::with_overtime);
  const auto product = theory::power_sum_product(
      syntax::parse(f, vocabulary), syntax::parse(g.value_or(f), vocabulary), n, digits, budget);
  const auto complex = [&](const theory::ComplexQuantity& number) {
    return PowerSumResult::Complex{power_sum_value(number.real, request.digits),
                                   power_sum_value(number.imaginary, request.digits)};
  };
  PowerSumResult result{{}, complex(product.value), complex(product.large_n), product.stable_from};
  if (!product.stable_from)
    result.notes.emplace_back(
        "The least N from which the large-N value holds was too much work to find; it is at most "
        "the weight.");
  return result;
}

PowerSumGramResult power_sum_gram(const PowerSumGramRequest& request, const Context& context) {
  const Call call(context);
  const auto& [weight, n] = request;
  api::require_within("N", n, 1, limits::dimension);
  api::require_within("the weight", weight, 1, PowerSumGramRequest::largest_weight);
  PowerSumGramResult result{{}, basis::partitions(weight), {}};
  const auto gram = basis::gram_matrix(weight, static_cast<int>(std::min<std::int64_t>(n, weight)));
  const std::size_t size = result.products.size();
  for (std::size_t a = 0; a < size; ++a) {
    Integers& row = result.rows.emplace_back();
    for (std::size_t b = 0; b < size; ++b) append_entry(gram[a * size + b], row);
  }
  return result;
}

}  // namespace gegen
