#include <fmt/core.h>

#include "analysis/validate.hpp"
#include "command/commands.hpp"
#include "command/simulation/algorithm_options.hpp"
#include "core/limits.hpp"
#include "verify/comparison.hpp"

namespace gegen::command {
namespace {

class CurveReport {
 public:
  explicit CurveReport(const Request& request)
      : request_(request),
        d_(read_optional_dimension(request)),
        model_(read_model(request, d_)),
        algorithm_(read_algorithm(request, {"spectral", "sgd", "unfolding", "smoothing",
                                            "partial-trace", "sequential"})) {}

  Result run() {
    analysis::require_single_index(model_);
    if (algorithm_.name != "spectral" && algorithm_.name != "sgd")
      throw InputError("no sharp curve is known for " + algorithm_.name +
                       ": predict gives its order of growth, and simulate its curve");
    read_question();
    describe_model(model_, result_);
    result_.data.set("algorithm", algorithm_.name).set("d", d_);
    const theory::Curve curve = algorithm_.name == "sgd" ? sgd() : spectral();
    if (!curve.why_not.empty())
      result_.notes.push_back("Some values do not exist: " + curve.why_not + ".");
    if (question_.overlap2) {
      const std::string goal = fmt::format(" for overlap {:.4g} (overlap² {:.4g})",
                                           std::sqrt(*question_.overlap2), *question_.overlap2);
      result_.data.set("target_overlap2", *question_.overlap2);
      fact("alpha_needed", "α" + goal, curve.alpha_needed);
      if (d_) fact("samples_needed", "samples" + goal, curve.alpha_needed * Enclosure{*d_});
    }
    result_.blocks.insert(
        result_.blocks.begin(),
        {Heading{fmt::format("Sharp curve of {}: {}", title_, model_title(model_, d_))}, facts_,
         points(curve)});
    result_.notes.emplace_back(algorithm_.name == "sgd"
                                   ? "This follows the mean drift. From a start near 1/√d, single "
                                     "runs scatter widely around it."
                                   : "The curve is the limit of large d at α = m/d.");
    return std::move(result_);
  }

 private:
  void read_question() {
    // Two digits spare, for those who read the JSON.
    wanted_digits_ = read_digits(request_, limits::spectrum_digits);
    question_.digits = std::max(wanted_digits_, 8);
    if (request_.given("alpha")) question_.alphas = request_.reals("alpha", 1e-12, 1e15);
    if (request_.given("samples")) {
      if (!d_ || request_.given("alpha")) throw InputError("-m needs -d, and replaces --alpha");
      for (const auto m : request_.integers("samples", 1, limits::dimension))
        question_.alphas.push_back(static_cast<double>(m) / static_cast<double>(*d_));
    }
    if (request_.given("overlap")) refuse_options(request_, {"overlap2"}, "with --overlap, curve");
    if (request_.given("overlap"))
      question_.overlap2 = std::pow(request_.real("overlap", 1e-3, 0.999999), 2);
    if (request_.given("overlap2")) question_.overlap2 = request_.real("overlap2", 1e-6, 0.999999);
  }

  /// Without --alpha, round multiples of a scale.
  void choose_alphas(const Quantity& scale, const std::vector<double>& factors) {
    const double unit = scale.ball().is_positive() ? scale.ball().to_double() : 1;
    for (const double factor : factors)
      question_.alphas.push_back(std::stod(fmt::format("{:.2g}", factor * unit)));
  }

  theory::Curve spectral() {
    const int degree = algorithm_.degree.value_or(2);
    title_ = fmt::format("the spectral method of degree {}", degree);
    result_.data.set("degree", degree);
    if (question_.alphas.empty()) {
      const auto rough = spectral_curve(model_, d_, degree, algorithm_.transform, {{}, 0.5, 2});
      choose_alphas(degree == 1 ? rough.alpha_needed : rough.threshold,
                    {0.5, 0.9, 1.1, 1.25, 1.5, 2, 3, 4, 6, 10, 20});
    }
    auto curve = spectral_curve(model_, d_, degree, algorithm_.transform, question_);
    fact("threshold", "threshold in α", curve.threshold);
    return curve;
  }

  theory::Curve sgd() {
    if (!d_) throw InputError("the curve of sgd needs a dimension: give -d");
    title_ = "online SGD";
    const auto setting = sgd_setting(model_, *d_, algorithm_);
    if (!question_.overlap2)
      question_.overlap2 = setting.start < 0.5 ? 0.25 : (1 + setting.start * setting.start) / 2;
    if (question_.alphas.empty())
      choose_alphas(sgd_curve(model_, setting, {{}, question_.overlap2, 2}).curve.alpha_needed,
                    {0.25, 0.5, 0.75, 0.9, 1, 1.1, 1.3, 1.5, 2, 3, 5});
    const auto sgd = sgd_curve(model_, setting, question_);
    result_.data.set("threshold", nullptr)
        .set("activation", to_string(setting.activation))
        .set("rate", sgd.rate)
        .set("start", setting.start);
    facts_.rows = {{"activation", to_string(setting.activation)},
                   {"rate", sgd.rate},
                   {"start", setting.start}};
    fact("largest_rate", "largest rate that makes progress", sgd.largest_rate);
    fact("final_overlap", "overlap at which the drift ends", sgd.final_overlap);
    Table table{
        .title = "Drift", .columns = {"overlap", "drift a step"}, .keys = {"overlap", "drift"}};
    Node list;
    for (const auto& [overlap, drift] : sgd.drift)
      add_row(table, list, {overlap, drift.value(shown_digits())});
    result_.data.set("drift", list);
    result_.blocks.emplace_back(table);
    return sgd.curve;
  }

  [[nodiscard]] int shown_digits() const { return request_.given("digits") ? wanted_digits_ : 10; }

  Node checked(const Quantity& quantity, const std::string& what) {
    const auto value = quantity.value(shown_digits());
    if (value) require_digits(*value, wanted_digits_, what, result_);
    return value;
  }

  void fact(const std::string& key, const std::string& words, const Quantity& quantity) {
    facts_.rows.push_back({words, checked(quantity, "The " + words)});
    result_.data.set(key, facts_.rows.back()[1]);
  }

  Table points(const theory::Curve& curve) {
    Table table{.columns = {"α", "overlap²"}, .keys = {"alpha", "overlap2"}};
    if (d_) table.columns.emplace_back("m"), table.keys.emplace_back("m");
    Node list;
    Series line{.label = "theory", .style = Series::Style::line_points};
    for (std::size_t i = 0; i < question_.alphas.size(); ++i) {
      const double alpha = question_.alphas[i];
      std::vector<Node> cells{
          alpha, checked(curve.overlap2[i], fmt::format("The overlap at α = {}", alpha))};
      if (d_)
        cells.emplace_back(std::stod(fmt::format("{:.14g}", alpha * static_cast<double>(*d_))));
      add_row(table, list, cells);
      if (curve.overlap2[i].ball().is_finite())
        line.x.push_back(alpha), line.y.push_back(curve.overlap2[i].ball().to_double());
    }
    result_.data.set("points", list);
    result_.csv = table;
    result_.plots.push_back({model_.text, "α = m/d", "overlap²", true, false, {line}});
    return table;
  }

  const Request& request_;
  Dimension d_;
  model::Model model_;
  verify::Algorithm algorithm_;
  theory::CurveQuestion question_;
  int wanted_digits_ = 0;
  std::string title_;
  Table facts_{.columns = {"", "value"}};
  Result result_;
};

}  // namespace

Command curve_command() {
  Option digits = digits_option();
  digits.fallback = "6";
  auto options = with_model_options(with_algorithm_options(
      {dimension_option(false),
       {.name = "alpha", .help = "values of m/d: a list or a range"},
       {.name = "samples", .help = "values of m, in place of --alpha", .letter = 'm'},
       {.name = "overlap", .help = "also give the samples needed for this overlap"},
       {.name = "overlap2", .help = "the same for a squared overlap"},
       digits}));
  options.insert(options.begin(), {.name = "algorithm",
                                   .help = "spectral or sgd",
                                   .kind = Option::Kind::positional,
                                   .required = true});
  return {"curve", "learning curves with sharp constants",
          "spectral \"abs(g) + 0.3*noise\" --alpha 1,2,4 --overlap 0.9", options,
          [](const Request& request) { return CurveReport(request).run(); }};
}

}  // namespace gegen::command
