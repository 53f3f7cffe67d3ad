#include "present/basis.hpp"

#include <fmt/format.h>

#include "present/model.hpp"

namespace gegen::present {
namespace {

/// One table of quantities: numbers at one dimension, or formulas in d.
class BasisSheet {
 public:
  BasisSheet(const Answer& answer, std::optional<std::int64_t> d, const std::string& title)
      : has_dimension_(d.has_value()), result_(result_of(answer)) {
    result_.data.set("d", d ? Node(*d) : Node("d"));
    result_.blocks.emplace_back(Heading{title + (d ? fmt::format(", d = {}", *d) : "")});
    table_.columns = {"quantity", d ? "value" : "formula", d ? "exact" : "large d"};
  }

  Node& data() { return result_.data; }

  /// Adds a row, and returns its data.
  Node row(const Formula& name, const BasisQuantity& quantity) {
    const auto& [value, formula, leading] = quantity;
    if (has_dimension_) {
      table_.rows.push_back({name, value, formula ? Node(*formula) : Node("")});
      return value;
    }
    table_.rows.push_back({name, formula, leading});
    return Node()
        .set("formula", formula)
        .set("latex", formula.value().latex)
        .set("leading_term", leading)
        .set("leading_latex", leading.value().latex);
  }

  void add(const std::string& key, const Formula& name,
           const std::optional<BasisQuantity>& quantity) {
    if (!quantity) return;
    result_.data.set(key, row(name, *quantity));
    ++named_rows_;
    const auto& cells = table_.rows.back();
    const std::string kind = has_dimension_ ? "exact" : "leading_term";
    const bool repeats = quantity->value && quantity->value->exact() == quantity->value->decimal();
    summary_.entries.push_back({key, name.text, cells[1], name.text});
    summary_.entries.push_back({key + "_" + kind, table_.columns[2], repeats ? Node() : cells[2]});
  }

  void add_polynomial(const std::string& variable, const std::vector<BasisTerm>& terms) {
    Node list = Node::List();
    for (const auto& [power, coefficient] : terms) {
      const Formula name{fmt::format("[{}^{}]", variable, power),
                         fmt::format("[{}^{{{}}}]", variable, power)};
      list.push(Node().set("power", power).set("coefficient", row(name, coefficient)));
    }
    result_.data.set("coefficients", list);
  }

  Result finish() {
    // The coefficients and weights come before the named rows.
    summary_.details = {.columns = table_.columns,
                        .rows = {table_.rows.begin(), table_.rows.end() - named_rows_},
                        .keys = {"quantity", "coefficient", has_dimension_ ? "exact" : "large_d"}};
    result_.summary = std::move(summary_);
    result_.blocks.emplace_back(std::move(table_));
    return std::move(result_);
  }

 private:
  bool has_dimension_;
  Table table_;
  std::ptrdiff_t named_rows_ = 0;
  Summary summary_;
  Result result_;
};

}  // namespace

Result present(const BasisDimensionRequest& request, const BasisDimensionResult& answer) {
  BasisSheet sheet(answer, request.d,
                   fmt::format("Spherical harmonics of degree {}", request.degree));
  sheet.data().set("degree", request.degree);
  sheet.add("dimension", {"n", "n_{d,\\ell}"}, answer.dimension);
  return sheet.finish();
}

Result present(const BasisGegenbauerRequest& request, const BasisGegenbauerResult& answer) {
  BasisSheet sheet(answer, request.d,
                   fmt::format("Gegenbauer polynomial Q_{}(t), with E Q² = 1", request.degree));
  sheet.data().set("degree", request.degree);
  sheet.add_polynomial("t", answer.coefficients);
  sheet.add("value", {"Q(t)", "Q(t)"}, answer.value);
  return sheet.finish();
}

Result present(const BasisHermiteRequest& request, const BasisHermiteResult& answer) {
  BasisSheet sheet(
      answer, request.d,
      fmt::format("The coefficient c(r) of Q_{}(t) in He_{}(r t)", request.degree, request.order));
  sheet.data().set("order", request.order).set("degree", request.degree);
  sheet.add_polynomial("r", answer.coefficients);
  sheet.add("norm2", {"E c(R)^2", "\\mathrm{E}\\, c(R)^2"}, answer.norm2);
  sheet.add("mean", {"E c(R)", "\\mathrm{E}\\, c(R)"}, answer.mean);
  sheet.add("value", {"c(r)", "c(r)"}, answer.value);
  return sheet.finish();
}

Result present(const BasisTensorRequest& request, const BasisTensorResult& answer) {
  BasisSheet sheet(
      answer, request.d,
      fmt::format("Harmonic tensor H_{0}(z) = Σ w_j Sym(z^⊗({0}−2j) ⊗ I^⊗j)", request.degree));
  Node list;
  for (std::size_t j = 0; j < answer.weights.size(); ++j) {
    const Formula name{fmt::format("w_{}", j), fmt::format("w_{{{}}}", j)};
    list.push(Node().set("traces", j).set("weight", sheet.row(name, answer.weights[j])));
  }
  sheet.data().set("degree", request.degree).set("weights", list);
  sheet.add("reproducing_constant",
            {"E[Q(<w,z>) H(z)] / H(w)", R"(\mathrm{E}[Q(\langle w,z\rangle) H(z)] / H(w))"},
            answer.reproducing_constant);
  sheet.add("norm2", {"|H(z)|^2", "\\|H(z)\\|_F^2"}, answer.norm2);
  sheet.add("second_moment", {"E[H ⊗ H] / projector", R"(\mathrm{E}[H \otimes H] / \Pi)"},
            answer.second_moment);
  return sheet.finish();
}

Result present(const BasisSmoothingRequest& request, const BasisSmoothingResult& answer) {
  BasisSheet sheet(
      answer, request.d,
      fmt::format("Smoothing multiplier m_{}(λ) at λ = {}", request.degree, request.lambda));
  sheet.data().set("degree", request.degree).set("lambda", request.lambda);
  sheet.add("constant", {"C = lim λ^l m(λ)", R"(C = \lim \lambda^\ell m(\lambda))"},
            answer.constant);
  sheet.add("small_lambda", {"m(λ), λ ≤ 1", R"(m(\lambda),\ \lambda \le 1)"}, answer.small_lambda);
  sheet.add("large_lambda", {"m(λ), λ ≥ 1", R"(m(\lambda),\ \lambda \ge 1)"}, answer.large_lambda);
  sheet.add("value", {"m(λ)", "m(\\lambda)"}, answer.value);
  return sheet.finish();
}

}  // namespace gegen::present
