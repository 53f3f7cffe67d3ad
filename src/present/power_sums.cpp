#include "present/power_sums.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "present/model.hpp"
#include "present/tables.hpp"
#include "report/latex.hpp"

namespace gegen::present {
namespace {

/// "t1^2*t3"
std::string product_name(const std::vector<int>& parts) {
  std::vector<std::string> factors;
  for (auto first = parts.begin(); first != parts.end();) {
    const auto count = std::ranges::count(parts, *first);
    factors.push_back(fmt::format("t{}", *first) + (count > 1 ? fmt::format("^{}", count) : ""));
    first += count;
  }
  return join(factors, "*");
}

}  // namespace

Result present(const PowerSumGramRequest& request, const PowerSumGramResult& gram) {
  constexpr std::size_t most_shown = 22;
  const std::size_t size = gram.products.size();
  Table table{.columns = {"product"}};
  Table shown;
  Node names;
  for (std::size_t a = 0; a < size; ++a) {
    const std::string& name = table.columns.emplace_back(product_name(gram.products[a]));
    table.rows.push_back({name, gram.rows[a]});
    names.push(name);
    if (size > most_shown) continue;
    shown.rows.push_back({name});
    for (const auto& entry : split(gram.rows[a].joined, ","))
      shown.rows.back().emplace_back(Value::integer(entry));
  }
  shown.columns = table.columns;
  Result result = result_of(gram);
  result.data.set("N", request.n)
      .set("weight", request.weight)
      .set("products", std::move(names))
      .set("gram", Node::List(gram.rows.begin(), gram.rows.end()));
  result.blocks = {
      Heading{fmt::format("Exact inner products of weight {} over U({}), with t_k = tr U^k",
                          request.weight, request.n)}};
  result.blocks.push_back(
      size <= most_shown
          ? Block(shown)
          : Paragraph{fmt::format("The matrix has {} rows: ask for --format csv or json.", size)});
  result.csv = std::move(table);
  return result;
}

Result present(const PowerSumRequest& request, const PowerSumResult& product) {
  const std::string g = request.g.value_or(request.f);
  Result result = result_of(product);
  result.data.set("f", request.f).set("g", g).set("N", request.n);
  Table table{.columns = {"N", "inner product", "closed form", "imaginary part", "its closed form"},
              .keys = {"N", "re", "re_exact", "im", "im_exact"}};
  const auto add = [&](const char* key, const Node& size, const PowerSumResult::Complex& number) {
    const auto& [real, imaginary] = number;
    const bool is_real = imaginary.exact() == "0";
    result.data.set(key, is_real ? Node(real) : Node().set("re", real).set("im", imaginary));
    const auto form = [](const Value& value) {
      return value.exact().empty() || value.exact() == value.decimal()
                 ? Node()
                 : Node(report::formula_of(value.exact()));
    };
    table.rows.push_back(
        {size, real, form(real), is_real ? Node() : Node(imaginary), form(imaginary)});
  };
  add("inner_product", request.n, product.inner_product);
  add("large_n", "large", product.large_n);
  auto& entries = result.summary.emplace().entries;
  for (std::size_t row = 0; row < table.rows.size(); ++row)
    for (std::size_t i = 1; i < table.columns.size(); ++i)
      entries.push_back({(row == 0 ? "" : "large_n_") + table.keys[i],
                         table.columns[i] + (row == 0 ? "" : " at large N"), table.rows[row][i],
                         table.keys[i].ends_with("_exact") ? "" : "inner product"});
  result.data.set("stable_from", product.stable_from);
  result.blocks = {Heading{fmt::format("⟨{}, {}⟩ over U(N)", request.f, g)},
                   without_empty_columns(table)};
  if (product.stable_from)
    result.blocks.emplace_back(
        Paragraph{fmt::format("The large-N value holds from N = {} on.", *product.stable_from)});
  return result;
}

}  // namespace gegen::present
