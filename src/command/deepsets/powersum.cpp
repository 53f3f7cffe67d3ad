#include <fmt/format.h>

#include <algorithm>

#include "basis/characters.hpp"
#include "command/commands.hpp"
#include "command/options.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/parser.hpp"
#include "theory/deepsets/power_sums.hpp"

namespace gegen::command {
namespace {

Value part_value(const Quantity& part, int digits) {
  const bool rational = !part.exact().empty() && part.exact().find("sqrt") == std::string::npos;
  return rational ? numeric::to_value(numeric::Rational(part.exact()), digits)
                  : part.value(digits).value();
}

/// "t1^2*t3"
std::string product_name(const basis::Partition& parts) {
  std::vector<std::string> factors;
  for (auto first = parts.begin(); first != parts.end();) {
    const auto count = std::ranges::count(parts, *first);
    factors.push_back(fmt::format("t{}", *first) + (count > 1 ? fmt::format("^{}", count) : ""));
    first += count;
  }
  return join(factors, "*");
}

Integers as_integers(std::span<const basis::Wide128> entries) {
  Integers row;
  for (const auto entry : entries) {
    if (!row.joined.empty()) row.joined += ',';
    // Nearly all entries are small, and 64 bits print several times faster.
    const auto small = static_cast<std::int64_t>(entry);
    if (small != entry) {
      row.joined += fmt::to_string(entry);
    } else {
      const fmt::format_int digits(small);
      row.joined.append(digits.data(), digits.size());
    }
  }
  return row;
}

Result run_gram(int weight, std::int64_t n) {
  constexpr std::size_t most_shown = 22;
  const auto products = basis::partitions(weight);
  const auto gram = basis::gram_matrix(weight, static_cast<int>(std::min<std::int64_t>(n, weight)));
  Table table{.columns = {"product"}};
  Table shown;
  Node names;
  Node rows;
  for (std::size_t a = 0; a < products.size(); ++a) {
    const Integers row = as_integers(std::span(gram).subspan(a * products.size(), products.size()));
    table.columns.push_back(product_name(products[a]));
    table.rows.push_back({table.columns.back(), row});
    names.push(table.columns.back());
    rows.push(row);
    if (products.size() > most_shown) continue;
    shown.rows.push_back({table.columns.back()});
    for (const auto& entry : split(row.joined, ","))
      shown.rows.back().emplace_back(Value::integer(entry));
  }
  shown.columns = table.columns;
  Result result;
  result.data.set("N", n)
      .set("weight", weight)
      .set("products", std::move(names))
      .set("gram", std::move(rows));
  result.blocks = {Heading{
      fmt::format("Exact inner products of weight {} over U({}), with t_k = tr U^k", weight, n)}};
  result.blocks.push_back(
      products.size() <= most_shown
          ? Block(shown)
          : Paragraph{fmt::format("The matrix has {} rows: ask for --format csv or json.",
                                  products.size())});
  result.csv = std::move(table);
  return result;
}

Result run_powersum(const Request& request) {
  const std::int64_t n = request.integer("size", 1, limits::dimension);
  if (request.given("gram") == request.given("f"))
    throw InputError("give a polynomial or two, such as \"t1^4\" \"t2^2\", or else --gram WEIGHT");
  if (request.given("gram"))
    return run_gram(static_cast<int>(request.integer("gram", 1, basis::largest_gram_weight)), n);
  const int digits = read_digits(request, limits::digits);
  const std::string f = request.text("f");
  const std::string g = request.given("g") ? request.text("g") : f;
  const syntax::Vocabulary vocabulary{.symbols = {"i"}, .families = {"p", "t"}};
  Budget budget = Budget::of(work::with_overtime);
  const auto product = theory::power_sum_product(syntax::parse(f, vocabulary),
                                                 syntax::parse(g, vocabulary), n, digits, budget);

  Result result;
  result.data.set("f", f).set("g", g).set("N", n);
  Table table{.columns = {"N", "inner product", "closed form", "imaginary part", "its closed form"},
              .keys = {"N", "re", "re_exact", "im", "im_exact"}};
  for (const auto& [key, size, number] : {std::tuple("inner_product", Node(n), product.value),
                                          {"large_n", "large", product.large_n}}) {
    const Value real = part_value(number.real, digits);
    const Value imaginary = part_value(number.imaginary, digits);
    const bool is_real = imaginary.exact() == "0";
    result.data.set(key, is_real ? Node(real) : Node().set("re", real).set("im", imaginary));
    const auto form = [](const Value& value) {
      return value.exact().empty() || value.exact() == value.decimal() ? Node()
                                                                       : Node(value.exact());
    };
    table.rows.push_back(
        {size, real, form(real), is_real ? Node() : Node(imaginary), form(imaginary)});
  }
  result.data.set("stable_from", product.stable_from);
  result.blocks = {Heading{fmt::format("⟨{}, {}⟩ over U(N)", f, g)}, without_empty_columns(table)};
  if (product.stable_from)
    result.blocks.emplace_back(
        Paragraph{fmt::format("The large-N value holds from N = {} on.", *product.stable_from)});
  else
    result.notes.emplace_back(
        "The least N from which the large-N value holds was too much work to find; it is at most "
        "the weight.");
  return result;
}

}  // namespace

Command powersum_command() {
  constexpr auto positional = Option::Kind::positional;
  return {"powersum",
          "exact inner products of polynomials in power sums, for every N",
          "\"t3*t2^2*t1\" \"t4^2\" -N 7",
          {{.name = "f",
            .help = "a polynomial in p1, p2, … (normalised) and t1, t2, … (traces); i is √−1",
            .kind = positional},
           {.name = "g",
            .help = "another, which is conjugated (default: the same)",
            .kind = positional},
           {.name = "size",
            .help = "the size of the unitary matrix",
            .letter = 'N',
            .required = true,
            .called = "N"},
           {.name = "gram", .help = "give the Gram matrix of all products of this weight"},
           digits_option()},
          run_powersum};
}

}  // namespace gegen::command
