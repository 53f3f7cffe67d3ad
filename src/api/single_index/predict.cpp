#include "gegen/predict.hpp"

#include <algorithm>

#include "algorithms/algorithm.hpp"
#include "analysis/validate.hpp"
#include "api/low_degree_rows.hpp"
#include "api/single_index/degrees.hpp"
#include "core/limits.hpp"
#include "theory/low_degree/single_index_moments.hpp"
#include "theory/single_index/prediction.hpp"

namespace gegen {
namespace {

class SingleIndexPrediction {
 public:
  SingleIndexPrediction(const PredictRequest& request, const api::AskedAccuracy& asked,
                        const model::Model& model)
      : model_(model), asked_(asked), last_shown_(request.max_degree), table_{request.d} {}

  PredictResult run() {
    Budget for_exponents = asked_.for_answer();
    auto hermite = api::gaussian_side(model_, for_exponents);
    compute_degrees();
    add_laws(model_, hermite, asked_, table_, result_);
    find_exponents(hermite, for_exponents);

    api::DegreeTable shown = table_;
    std::erase_if(shown.xi_norm2, [&](const auto& row) {
      return row.first > last_shown_ && !is_on_frontier(row.first);
    });
    set_degrees(shown, asked_.digits(), result_);
    result_.sample_optimal = optimum(Cost::samples, search_.samples);
    result_.runtime_optimal = optimum(Cost::runtime, search_.runtime);
    result_.last_degree_searched = search_.xi_norm2.rbegin()->first;
    for (const int degree : search_.frontier)
      result_.frontier.push_back(
          {degree, cost(Cost::samples, degree), cost(Cost::runtime, degree)});
    if (search_.samples.degree) {
      add_algorithms();
      add_sharp_numbers(*search_.samples.degree);
      add_low_degree();
    } else {
      result_.notes.emplace_back(
          search_.samples.complete
              ? "No degree is optimal, as none has a signal."
              : "No degree is optimal, as no signal was found; one may be too small to resolve.");
    }
    return std::move(result_);
  }

 private:
  using Cost = theory::Cost;

  [[nodiscard]] bool is_on_frontier(int degree) const {
    return std::ranges::count(search_.frontier, degree) > 0;
  }

  void compute_degrees() {
    // Every algorithm needs its first degree, whatever is shown.
    constexpr int first_of_the_last_algorithm = 4;
    const auto degrees =
        theory::degrees_from(1, std::max(last_shown_, first_of_the_last_algorithm));
    Budget budget = asked_.for_spectrum();
    const auto known = theory::spectrum(model_, table_.d, degrees, asked_.digits(), budget);
    Budget for_search = asked_.for_answer();
    search_ = theory::search_degrees(model_, table_.d, known, asked_.digits(), for_search);
    for (const auto& [degree, value] : search_.xi_norm2)
      if (degree <= degrees.back() || is_on_frontier(degree)) table_.xi_norm2[degree] = value;
    table_.lower_bounds = certify_if_asked(model_, table_.d, asked_, table_.xi_norm2, result_);
  }

  void find_exponents(std::optional<theory::Exponents>& hermite, Budget& budget) {
    if (!hermite) {
      const std::string reason = "defined for a link of g alone, on the whole line";
      information_ = generative_ = {std::nullopt, true, "it is " + reason};
      result_.information = result_.generative = {std::nullopt, true, information_.reason, true};
      result_.notes.push_back("No exponents: they are " + reason + ".");
      return;
    }
    information_ = hermite->information(budget);
    Budget for_labels = asked_.for_answer();
    generative_ = hermite->generative(for_labels);
    if (information_.value && analysis::has_limit(model_)) {
      Budget for_mu = asked_.for_side_column();
      first_mu_ = hermite->mu(*information_.value, asked_.digits(), *information_.value, for_mu);
      // To one digit it is at hand, unless it may be 0.
      Budget for_mean = Budget::to_try(work::glance / 100);
      mean_ = hermite->mu(0, 1, 0, for_mean);
    }
    result_.has_exponents = true;
    result_.exponents_of_other_input = !analysis::has_limit(model_);
    result_.information = api::noted_exponent("information", information_, result_);
    result_.generative = api::noted_exponent("generative", generative_, result_);
  }

  [[nodiscard]] GrowingCost cost(Cost which, int degree) const {
    return {cost_of(which, table_.d, degree, table_.xi_norm2.at(degree)).value(asked_.digits()),
            cost_order(which, degree, table_.laws.at(degree))};
  }

  [[nodiscard]] OptimalDegree optimum(Cost which, const theory::Optimum& found) const {
    if (!found.degree) return {api::best_degree_of(found)};
    const auto [ties, error, of_bounds, better] = compare_orders(which, *found.degree, table_.laws);
    return {api::best_degree_of(found),
            ties,
            error,
            of_bounds,
            better,
            better ? cost(which, *better).order : std::nullopt};
  }

  void add_algorithms() {
    const int digits = asked_.digits();
    const auto lines = algorithms::costs({model_, table_.d, table_.xi_norm2, table_.laws,
                                          information_, generative_, first_mu_, digits, mean_});
    for (const auto& line :
         with_optimal_degrees(lines, search_.samples.degree, search_.runtime.degree))
      result_.algorithms.push_back({line.key,
                                    line.name,
                                    line.recovers,
                                    line.degree,
                                    {line.samples.at_d.value(digits), line.samples.order},
                                    {line.runtime.at_d.value(digits), line.runtime.order},
                                    line.unavailable,
                                    std::ranges::count(line.optimal_for, Cost::samples) > 0,
                                    std::ranges::count(line.optimal_for, Cost::runtime) > 0});
  }

  void add_sharp_numbers(int best) {
    const int digits = asked_.digits();
    const auto& signal = table_.xi_norm2;
    result_.detection_samples =
        theory::detection_samples(table_.d, best, signal.at(best)).value(digits);
    result_.mean_half_overlap_samples =
        theory::mean_half_overlap_samples(table_.d, signal.at(1)).value(digits);
    result_.spectral_threshold_samples =
        theory::spectral_threshold_samples(table_.d, signal.at(2)).value(digits);
  }

  void add_low_degree() {
    constexpr int last = 8;
    std::vector<Quantity> known;
    for (const auto& [degree, value] : search_.xi_norm2)
      known.push_back(table_.xi_norm2.contains(degree) ? table_.xi_norm2.at(degree) : value);
    // The digits that the page shows.
    constexpr int digits = 4;
    Budget budget = Budget::to_try(work::glance / 2);
    try {
      const auto found = theory::single_index_moments(
          {analysis::at_dimension(model_, table_.d), theory::KernelSeries::Basis::gegenbauer,
           theory::OverlapLaw::sphere(table_.d), last, digits},
          budget, known, asked_.digits());
      const auto rows =
          api::low_degree_rows(found.kernel, {.model = {}, .degree = last}, asked_.digits());
      for (int degree = 2; degree <= last; degree *= 2)
        result_.low_degree.push_back(rows[degree - 1]);
    } catch (const NotReached&) {
      // The answer stands without this column.
    }
  }

  const model::Model& model_;
  api::AskedAccuracy asked_;
  int last_shown_;
  api::DegreeTable table_;
  theory::DegreeSearch search_;
  theory::Exponent information_;
  theory::Exponent generative_;
  Quantity first_mu_;
  Quantity mean_;
  PredictResult result_;
};

}  // namespace

PredictResult predict(const PredictRequest& request, const Context& context) {
  const Call call(context);
  const api::AskedAccuracy asked(request.digits, limits::spectrum_digits, request.certify);
  api::require_within("the last degree", request.max_degree, 1, limits::spectrum_degree);
  const model::Model model = api::checked_model(request.model, request.d);
  if (model.indices <= 1 && model.input.kind != model::InputLaw::Kind::hypercube)
    return SingleIndexPrediction(request, asked, model).run();
  PredictResult result;
  const LeapResult& steps =
      result.leap.emplace(leap({.model = request.model,
                                .d = request.d,
                                .digits = asked.digits(),
                                .insists_on_digits = request.digits.has_value()}));
  result.status = steps.status;
  result.notes = steps.notes;
  return result;
}

}  // namespace gegen
