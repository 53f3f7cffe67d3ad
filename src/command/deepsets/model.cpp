#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "calculus/program.hpp"
#include "command/commands.hpp"
#include "command/deepsets/setup.hpp"
#include "command/simulation/algorithm_options.hpp"
#include "command/single_index/degree_table.hpp"
#include "theory/deepsets/power_sums.hpp"

namespace gegen::command {
namespace {

using Eigen::VectorXcd;
using numeric::Ball;

/// What passes through double precision has this many digits at most.
constexpr int double_digits = 10;

VectorXcd as_vector(const std::vector<model::Complex>& entries, Eigen::Index size) {
  VectorXcd vector = VectorXcd::Zero(size);
  std::ranges::copy(entries, vector.begin());
  return vector;
}

/// Σ h_k p_k
syntax::Expr power_sum_form(const VectorXcd& h) {
  syntax::Expr sum = syntax::number(0);
  for (Eigen::Index k = 0; k < h.size(); ++k)
    if (h[k] != 0.0)
      sum = sum + (calculus::to_expression(Ball(h[k].real())) +
                   calculus::to_expression(Ball(h[k].imag())) * syntax::symbol("i")) *
                      syntax::symbol(fmt::format("p{}", k + 1));
  return sum;
}

class ModelReport {
 public:
  explicit ModelReport(const Request& request)
      : request_(request),
        digits_(read_digits(request, 100)),
        sizes_(request.integers("size", 2, 250)),
        seed_(request.integer("seed", 0, std::int64_t{1} << 53)),
        link_(read_link(request, digits_, result_)),
        epsilon_(request.real("epsilon", 1e-9, 0.999)),
        budget_(Budget::of(work::survey)) {}

  Result run() {
    const bool proved = link_.taylor.zeros_proved_below(link_.s);
    result_.data.set("link", request_.text("link"))
        .set("activation", request_.text("activation"))
        .set("seed", seed_)
        .set("epsilon", epsilon_);
    result_.data.set("information_exponent", link_.s)
        .set("information_exponent_proof",
             Node()
                 .set("grade", proved ? "certified" : "estimated")
                 .set("reason", proved ? "from the Taylor coefficients"
                                       : "a lower coefficient is zero to 80 digits, not proved"));
    result_.blocks = {
        Heading{fmt::format("DeepSets model: link {}, information exponent {}{}",
                            request_.text("link"), link_.s, proved ? "" : " (not proved)")}};
    if (request_.given("seeds") || sizes_.size() > 1)
      survey();
    else
      describe(read_setup(request_, static_cast<int>(sizes_[0])));
    return std::move(result_);
  }

 private:
  void fact(const std::string& key, const std::string& words, const Node& value) {
    result_.data.set(key, value);
    facts_.rows.push_back({words, value});
  }

  [[nodiscard]] static Value rounded(double value) {
    return Value::estimated(value, 1e-12 * (1 + std::abs(value)), double_digits);
  }

  /// Infinite if the accuracy is never reached.
  double time_from(double delta, model::Complex m) {
    if (delta >= epsilon_) return HUGE_VAL;
    const auto end = theory::flow_by_steps(
                         {start_from(link_.s, delta, m), {numeric::Rational(epsilon_)}}, 3, budget_)
                         .end;
    return end ? end->t.ball().to_double() : HUGE_VAL;
  }

  [[nodiscard]] double time_limit() const {
    return request_.given("time") ? request_.real("time", 0, 1e300)
                                  : 50 * link_.s * std::abs(link_.alpha(link_.s).to_double());
  }

  [[nodiscard]] Node chance_within_limit(const std::vector<double>& times) const {
    const double count = std::ssize(times);
    const double hits =
        std::ranges::count_if(times, [limit = time_limit()](double time) { return time <= limit; });
    return Value::sampled(hits / count,
                          std::sqrt((hits + 2) * (count - hits + 2) / std::pow(count + 4, 3)));
  }

  static Node quantiles(const std::string& name, const std::vector<double>& values, Table& table) {
    table.rows.push_back({name});
    Node data;
    for (const auto& [key, level] : {std::pair("q10", 0.1), {"median", 0.5}, {"q90", 0.9}})
      data.set(key, table.rows.back().emplace_back(sampled(sim::quantile_of(values, level))));
    return data;
  }

  void describe(const DeepSetsSetup& setup) {
    const auto instance = setup.instance(seed_);
    const auto scales = setup.scales(setup.rows, numeric::bits_for(digits_) + 256);
    const auto range =
        theory::range_of([&](long precision) { return setup.scales(setup.rows, precision); },
                         instance, digits_, budget_);
    const Eigen::MatrixXcd a = theory::student_matrix(scales, instance.turns);
    const VectorXcd h = as_vector(instance.teacher, a.rows());
    result_.data.set("N", setup.n)
        .set("M", setup.width)
        .set("rows", setup.rows)
        .set("weights", Node::List(instance.turns.begin(), instance.turns.end()));
    Node teacher;
    Node row_scales;
    for (const auto& entry : instance.teacher)
      teacher.push(Node().set("re", entry.real()).set("im", entry.imag()));
    for (const Ball& scale : scales) row_scales.push(cell(Enclosure{scale}, digits_));
    result_.data.set("teacher", teacher).set("row_scales", row_scales);
    facts_.title = fmt::format("N = {}, M = {}, seed {}: A_km = c_k √k a_m^k, cut to {} rows",
                               setup.n, setup.width, seed_, setup.rows);
    fact("delta", "δ = 1 − ‖P_A h*‖²", cell(range.delta, digits_));
    fact("condition_number", "condition number of A", cell(range.condition, digits_));
    if (!range.condition.ball().is_finite())
      result_.notes.emplace_back(
          "A has no more rows than columns that count, so A†A is singular and has no condition "
          "number.");
    const Table assumptions = check_assumptions(setup, instance);

    const double delta = range.delta.ball().to_double();
    const VectorXcd start = (a * as_vector(instance.start, a.cols())).normalized();
    const auto flow_start = start_from(link_.s, delta, h.dot(start));
    fact("r0", "r₀ of this seed", rounded(std::abs(h.dot(start))));
    fact("cos0", "cos sθ₀", rounded(flow_start.cos.real(64).to_double()));
    const theory::FlowGoal goal{numeric::Rational(epsilon_)};
    const auto never = never_accurate(flow_start, *goal.epsilon);
    auto end = never ? std::nullopt : theory::flow_by_steps({flow_start, goal}, 8, budget_).end;
    if (end) end->t = end->t.as_estimate(1e-7 * end->t.ball());
    fact("time", fmt::format("time to accuracy {}", epsilon_), end ? cell(end->t, 6) : Node());
    if (!end)
      result_.notes.push_back("The accuracy is never reached: " + never.value_or("ε ≤ δ") + ".");
    report_losses(setup.n, h, request_.given("student") ? given_student(a.rows()) : start);

    std::vector<double> sizes;
    std::vector<double> times;
    for (std::uint64_t draw = 1; draw <= 400; ++draw) {
      const model::Complex m =
          h.dot((a * as_vector(model::draw_instance(1, setup.width, ~(1000 * seed_ + draw)).start,
                               a.cols()))
                    .normalized());
      sizes.push_back(std::abs(m));
      times.push_back(time_from(delta, m));
    }
    fact("chance_of_phase", "chance of cos sθ₀ ≥ 1/2, as θ₀ is uniform",
         numeric::to_value(numeric::Rational(1, 3), digits_));
    fact("chance_of_success", "chance of reaching the accuracy at all",
         Value::integer(delta < epsilon_ ? 1 : 0));
    fact("chance_in_time", fmt::format("chance of reaching it by time {:.4g}", time_limit()),
         chance_within_limit(times));
    Table law{.title = "Over Gaussian starts w₀; θ₀ is uniform and independent of r₀",
              .columns = {"", "10%", "median", "90%"}};
    result_.data.set("r0_quantiles", quantiles("r₀", sizes, law));
    result_.data.set("time_quantiles", quantiles("time", times, law));
    result_.blocks.insert(result_.blocks.end(), {facts_, law, assumptions});
  }

  [[nodiscard]] VectorXcd given_student(Eigen::Index rows) const {
    const auto entries = read_complex_list(request_, "student");
    if (std::ssize(entries) > rows)
      throw InputError("the student has more entries than A has rows");
    return as_vector(entries, rows);
  }

  void report_losses(int n, const VectorXcd& h, const VectorXcd& student) {
    const auto term = [&](int j) {
      return std::pow(student.squaredNorm(), j) / 2 - std::pow(h.dot(student), j).real();
    };
    double full = 0;
    for (const auto& [j, weight] : link_.weights()) full += weight.to_double() / j * term(j);
    const std::string where = request_.given("student") ? " of the student" : " at the start";
    if (!std::isfinite(full))
      throw InputError("the student is too large for its loss to be a double");
    fact("loss", "L" + where, rounded(std::abs(link_.alpha(link_.s).to_double()) * term(link_.s)));
    fact("full_loss", "L̂" + where, rounded(full));
    Node squared;
    Eigen::Index support = h.size();
    while (support > 0 && h[support - 1] == 0.0 && student[support - 1] == 0.0) --support;
    if (link_.taylor.is_polynomial && support * link_.taylor.degrees().back() <= 30) {
      const syntax::Expr gap = calculus::with_index(link_.formula, power_sum_form(h)) -
                               calculus::with_index(link_.formula, power_sum_form(student));
      squared = rounded(
          theory::power_sum_product(gap, gap, n, 20, budget_).value.real.ball().to_double());
    } else {
      result_.notes.emplace_back(
          "The squared loss needs a polynomial link whose degree, times the last power sum of the "
          "student or teacher, is at most 30: see --student.");
    }
    fact("squared_loss", "E|F − F_w|²" + where, squared);
  }

  Table check_assumptions(const DeepSetsSetup& setup, const model::DeepSetsInstance& instance) {
    const int root = static_cast<int>(std::sqrt(setup.n));
    const long precision = numeric::bits_for(digits_) + 256;
    const auto scales = setup.scales(std::min(40 * setup.n, 4000), precision);
    Ball largest = 0;
    Ball least = abs(scales[0]);
    std::array<Ball, 2> tail;
    for (int k = 0; k < std::ssize(scales); ++k) {
      if (k < setup.n) largest = max(largest, abs(scales[k]));
      if (k < root) least = min(least, abs(scales[k]));
      if (k >= setup.n) tail[2 * k < std::ssize(scales) ? 0 : 1] += square(scales[k]);
    }
    fact("sigma_plus", "σ₊", cell(Enclosure{largest}, digits_));
    fact("sigma_minus", "σ₋", cell(Enclosure{least}, digits_));
    const bool converges = !(tail[1] > 1e-3 * tail[0]);
    const Ball sum = (tail[0] + tail[1]).widen(tail[1]);
    fact("tail", "Σ k|c_k|² over k > N", converges ? cell(Estimated{sum}, digits_) : Node());
    if (!converges) result_.notes.emplace_back("The activation's tail sum does not settle.");

    const auto degrees = link_.taylor.degrees();
    bool coprime = false;
    for (const int k : degrees)
      coprime |= std::ranges::any_of(degrees, [k](int l) { return std::gcd(k, l) == 1; });
    const bool centred = !setup.activation || theory::taylor_at_zero(setup.activation, setup.rows,
                                                                     precision, "activation")
                                                  .coefficients[0]
                                                  .contains_zero();
    Table table{.title = "Assumptions; the two on orders in N are read with the constant 1",
                .columns = {"source", "condition", "holds"}};
    Node list;
    add_row(table, list,
            {"2.4", "f has degrees 1 to √N only",
             link_.taylor.is_polynomial && degrees.back() <= root &&
                 link_.taylor.coefficients[0].is_zero()});
    add_row(table, list,
            {"2.4", "h* lies on the first √N power sums",
             std::all_of(
                 instance.teacher.begin() + std::min<std::size_t>(root, instance.teacher.size()),
                 instance.teacher.end(), [](const auto& entry) { return entry == 0.0; })});
    add_row(table, list, {"2.6", "two degrees of f are coprime", coprime});
    add_row(table, list,
            {"4.4 (i)", fmt::format("c_k = 0 just for k = 0, up to k = {}", scales.size()),
             centred && std::ranges::none_of(scales, &Ball::contains_zero)});
    add_row(table, list,
            {"4.4 (ii)", "σ is proved analytic on the closed unit disc",
             !setup.activation || theory::is_analytic_on_disc(setup.activation)});
    add_row(table, list, {"4.4 (iii)", "1/σ₋ ≤ N", least * setup.n > 1});
    add_row(table, list,
            {"4.4 (iv)", "the tail is at most exp(−√N)",
             converges && sum < std::exp(-std::sqrt(setup.n))});
    result_.data.set("assumptions", list);
    return table;
  }

  void survey() {
    const std::int64_t seeds =
        request_.given("seeds") ? request_.integer("seeds", 2, 100'000) : 100;
    Node list;
    std::vector<double> sizes;
    std::vector<sim::Estimate> medians;
    result_.csv = Table{.columns = {"N", "seed", "delta", "r0", "time"}};
    for (const std::int64_t n : sizes_) {
      const DeepSetsSetup setup = read_setup(request_, static_cast<int>(n));
      const auto scales = setup.scales(setup.rows, 256);
      std::array<std::vector<double>, 3> values;
      for (std::int64_t k = 0; k < seeds; ++k) {
        report_progress(fmt::format("N = {}", n), static_cast<double>(k) / seeds);
        const auto instance = setup.instance(seed_ + k);
        const double delta = theory::quick_delta(
            [&](long precision) {
              return precision == 256 ? scales : setup.scales(setup.rows, precision);
            },
            instance, budget_);
        const model::Complex m = as_vector(instance.teacher, setup.rows)
                                     .dot((theory::student_matrix(scales, instance.turns) *
                                           as_vector(instance.start, setup.width))
                                              .normalized());
        const double time = time_from(delta, m);
        values[0].push_back(delta), values[1].push_back(std::abs(m)), values[2].push_back(time);
        result_.csv->rows.push_back(
            {n, seed_ + k, Value::estimated(delta, 2e-3 * delta), rounded(std::abs(m)),
             std::isfinite(time)
                 ? Node(Value::estimated(time, 2e-3 * time / (1 - delta / epsilon_)))
                 : Node()});
      }
      const auto failures = std::ranges::count(values[2], HUGE_VAL);
      Table table{
          .title = fmt::format("N = {}, M = {}: {} seeds, of which {} never reach accuracy {}", n,
                               setup.width, seeds, failures, epsilon_),
          .columns = {"", "10%", "median", "90%"}};
      Node row;
      row.set("N", n)
          .set("M", setup.width)
          .set("never", failures)
          .set("chance_in_time", chance_within_limit(values[2]));
      for (const auto& [key, name, column] :
           {std::tuple("delta", "δ", 0), {"r0", "r₀", 1}, {"time", "time", 2}})
        row.set(key, quantiles(name, values[column], table));
      list.push(row);
      result_.blocks.emplace_back(table);
      if (const auto median = sim::quantile_of(values[2], 0.5); median && median->value > 0)
        sizes.push_back(n), medians.push_back(*median);
    }
    const Node exponent = sizes.size() > 1 && sizes.front() != sizes.back()
                              ? sampled(sim::power_law_exponent(sizes, medians))
                              : Node();
    const int bound = link_.s == 1 ? 0 : 7 * link_.s;
    result_.data.set("seeds", seeds)
        .set("sizes", list)
        .set("time_exponent", exponent)
        .set("bound_exponent", bound);
    if (exponent.is_null()) return;
    result_.blocks.emplace_back(Table{"The median time as a power of N",
                                      {"fitted", "bound of Corollary 4.7"},
                                      {{exponent, bound}}});
    Series& series = result_.plots
                         .emplace_back(Plot{"DeepSets: time to accuracy",
                                            "N",
                                            "median time",
                                            true,
                                            true,
                                            {{"", Series::Style::line_points, sizes}}})
                         .series[0];
    for (const auto& median : medians)
      series.y.push_back(median.value), series.y_error.push_back(2 * median.standard_error);
  }

  const Request& request_;
  Result result_;
  int digits_;
  std::vector<std::int64_t> sizes_;
  std::int64_t seed_;
  DeepSetsLink link_;
  double epsilon_;
  Budget budget_;
  Table facts_{.columns = {"quantity", "value"}};
};

}  // namespace

Command deepsets_model_command() {
  return {"deepsets model",
          "from a link and an activation to δ, the assumptions and the predicted time",
          "--activation arctan -N 25",
          with_setup_options(
              {{.name = "seeds", .help = "survey this many seeds, at each N of a list"},
               {.name = "epsilon", .help = "the accuracy", .fallback = "0.01"},
               {.name = "time",
                .help = "the flow time allowed (default: that of 20000 steps at rate 0.0025)"},
               {.name = "student", .help = "give the losses of this vector Aw: \"0.6, 0.8*i\""},
               digits_option()}),
          [](const Request& request) { return ModelReport(request).run(); }};
}

}  // namespace gegen::command
