#include "gegen/planted.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/checks.hpp"
#include "api/planted/request.hpp"
#include "core/control.hpp"
#include "theory/planted/growth.hpp"
#include "theory/planted/irreducibles.hpp"
#include "theory/planted/norm.hpp"
#include "theory/planted/thresholds.hpp"

namespace gegen {
namespace {

/// Fills a result, one part at a time.
class PlantedAnswer {
 public:
  explicit PlantedAnswer(const PlantedRequest& request)
      : request_(request),
        case_(api::checked_planted_case(request)),
        precision_(theory::planted_precision(request.digits)),
        step_(case_.model.kernel.degree_step()),
        terms_(request.degree / step_) {
    for (int degree = 1; degree <= request.degree; ++degree) result_.degrees.push_back({degree});
  }

  PlantedResult computed() && {
    const bool is_graph = case_.q.has_value();
    if (case_.strength) result_.strength = constant_value(*case_.strength, "The strength");
    if (case_.signal && case_.has_sizes) add_norms();
    if (case_.has_sizes && request_.kind != PlantedKind::clique) add_critical_strengths();
    if (case_.signal && request_.kind == PlantedKind::wishart) add_least_samples();
    if (case_.signal && is_graph) add_least_sets();
    if (case_.has_sizes || !is_graph) add_irreducibles();
    result_.growth =
        theory::planted_growth(request_.kind, request_.k.has_value(), request_.order.value_or(2));
    return std::move(result_);
  }

 private:
  using Ball = numeric::Ball;

  Value graded(const Quantity& quantity, const std::string& what) {
    if (quantity.grade() == Grade::exact) {
      const numeric::Rational fraction(quantity.exact());
      const Value value = numeric::to_value(fraction, request_.digits);
      // A whole number would be written in full.
      return fraction.get_den() == 1 ? value.shortened(request_.digits) : value;
    }
    if (result_.status == Status::done)
      api::require_digits(quantity, request_.digits, what, result_);
    return quantity.value(request_.digits).value();
  }

  /// Exact if it is a fraction that is short enough to read.
  Value constant_value(const numeric::Exact& number, const std::string& what) {
    constexpr std::size_t longest = 200;
    if (const auto rational = number.rational(); rational && rational->get_str().size() <= longest)
      return graded(Quantity::exactly(Enclosure{Ball(*rational, precision_)}, rational->get_str()),
                    what);
    return graded(Enclosure{theory::resolved_constant(number, precision_)}, what);
  }

  void add_norms() {
    const auto norms =
        theory::low_degree_norms(case_.model, *case_.signal, terms_, request_.digits);
    for (auto& row : result_.degrees) {
      row.chi2 = graded(norms[row.degree / step_].chi2, "χ²");
      row.norm2 = graded(norms[row.degree / step_].norm2, "The norm");
    }
  }

  /// Notes the degrees, which are the first few, at which a threshold does not exist.
  void note_missing(std::optional<Value> PlantedDegree::*field, std::string_view why,
                    int from = 1) {
    const auto missing = std::ranges::count_if(
        result_.degrees, [&](const PlantedDegree& row) { return !(row.*field); });
    if (missing >= from)
      result_.notes.push_back(
          fmt::format("{} degree {}, {}.", missing == 1 ? "At" : "Up to", missing, why));
  }

  void add_critical_strengths() {
    const auto signals = theory::critical_signals(case_.model, terms_, request_.digits);
    if (case_.q) return add_critical_chances(signals);
    for (auto& row : result_.degrees)
      if (const auto& signal = signals[row.degree / step_])
        row.critical_strength = graded(Enclosure{sqrt(*signal)}, "The critical strength");
    note_missing(&PlantedDegree::critical_strength,
                 "χ² is 0 at every strength, so no strength is critical");
  }

  /// p = q + √(x q (1 − q)), where the clique's χ² shows that this is at most 1.
  void add_critical_chances(const std::vector<std::optional<Ball>>& signals) {
    const numeric::Exact& q = *case_.q;
    const auto clique = theory::edge_signal<numeric::Exact>(1, q);
    const auto norms = theory::low_degree_norms(case_.model, clique, terms_, request_.digits);
    const Ball variance = theory::resolved_constant(q * (1 - q), precision_);
    const Ball base = theory::resolved_constant(q, precision_);
    bool exists = false;
    for (auto& row : result_.degrees) {
      exists = exists || theory::chi2_reaches_one(norms[row.degree].chi2.ball(), case_.model,
                                                  clique, row.degree);
      if (!exists) continue;
      const Ball gap = sqrt(signals[row.degree].value() * variance);
      row.critical_gap = graded(Enclosure{gap}, "The critical p − q");
      row.critical_strength = graded(Enclosure{base + gap}, "The critical p");
    }
    note_missing(&PlantedDegree::critical_strength,
                 "even p = 1 leaves χ² below 1, so no p above q is critical");
  }

  void add_least_samples() {
    const auto least = theory::least_wishart_samples(case_.model.law, *case_.signal, terms_);
    for (auto& row : result_.degrees)
      if (const auto& m = least[row.degree / step_])
        row.least_samples = Value::integer(m->get_str());
    if (terms_ == 0 || case_.signal->is_zero())
      return note_missing(&PlantedDegree::least_samples, "χ² is 0 for every m");
    note_missing(&PlantedDegree::least_samples,
                 fmt::format("χ² is below 1 for every m up to 1e{}, where the search ends",
                             theory::planted_sample_digits),
                 step_);
    if (!case_.has_sizes && least[1])
      result_.notes.emplace_back("At degree 1, χ² is 0 for every m.");
  }

  void add_least_sets() {
    const auto least = theory::least_planted_sets(request_.d, *case_.signal, terms_);
    for (auto& row : result_.degrees)
      if (const auto& k = least[row.degree]) row.least_k = Value::integer(k->get_str());
    note_missing(&PlantedDegree::least_k, "χ² is below 1 for every k up to n");
  }

  void name_irreducibles() {
    using Prior = theory::OverlapLaw::Prior;
    const Prior prior = case_.model.law.prior;
    using Names = std::pair<std::string, std::vector<std::string>>;
    std::tie(result_.group, result_.index_names) =
        prior == Prior::sphere         ? Names("orthogonal", {"ℓ"})
        : prior == Prior::sparse_signs ? Names("signed-permutation", {"i", "j"})
        : case_.model.kernel.two_sided ? Names("permutation × permutation", {"j", "j′"})
                                       : Names("permutation", {"j"});
  }

  void add_irreducibles() {
    name_irreducibles();
    const Ball signal = theory::resolved_constant(case_.signal.value_or(0), precision_);
    std::optional<Ball> samples;
    std::optional<Ball> runtime;
    for (const auto& part : theory::planted_irreducibles(case_.model)) {
      PlantedIrrep row{part.index, Value::integer(part.dimension.get_str()),
                       constant_value(part.unit_gamma, "Γ")};
      if (case_.signal) row.gamma = constant_value(*case_.signal * part.unit_gamma, "Γ");
      if (!signal.is_zero()) {
        row.samples = graded(Enclosure{part.samples(signal)}, "The samples");
        row.runtime = graded(Enclosure{part.runtime(signal)}, "The runtime");
      }
      if (part.is_trivial()) {
        result_.trivial = std::move(row);
        continue;
      }
      result_.irreducibles.push_back(std::move(row));
      if (signal.is_zero()) continue;
      samples = min(samples.value_or(part.samples(signal)), part.samples(signal));
      runtime = min(runtime.value_or(part.runtime(signal)), part.runtime(signal));
    }
    if (samples) {
      result_.samples = graded(Enclosure{*samples}, "The alignment in samples");
      result_.runtime = graded(Enclosure{*runtime}, "The alignment in runtime");
    } else if (case_.signal) {
      result_.notes.emplace_back(
          "Every irreducible other than the trivial one has Γ = 0, so the alignments are "
          "infinite.");
    }
  }

  const PlantedRequest& request_;
  api::PlantedCase case_;
  long precision_;
  int step_;
  int terms_;  ///< The last power of the signal.
  PlantedResult result_;
};

}  // namespace

PlantedResult planted(const PlantedRequest& request, const Context& context) {
  const Call call(context);
  return PlantedAnswer(request).computed();
}

}  // namespace gegen
