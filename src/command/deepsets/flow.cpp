#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "command/commands.hpp"
#include "command/deepsets/setup.hpp"
#include "command/single_index/degree_table.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace gegen::command {
namespace {

using numeric::Ball;
using numeric::Exact;
using theory::FlowPoint;

class FlowReport {
 public:
  explicit FlowReport(const Request& request)
      : request_(request),
        digits_(read_digits(request, limits::digits)),
        most_points_(request.integer("points", 2, 100'000)),
        full_(request.choice("loss", {"correlation", "full"}) == "full") {
    if (request.given("epsilon") && request.given("until"))
      throw InputError("give --epsilon or --until, not both");
    if (request.given("cos0") && request.given("theta0"))
      throw InputError("give --cos0 or --theta0, not both");
    if (full_ && (request.flag("certify") || request.text("method") == "quadrature"))
      throw InputError(
          "the full loss has no first integral, so it has no quadrature and no --certify");
    if (request.flag("certify") && request.text("method") == "ode")
      throw InputError("--certify needs the quadrature, not --method ode");
    const DeepSetsLink link = read_link(request, digits_, result_);
    const int s =
        request.given("exponent") ? static_cast<int>(request.integer("exponent", 1, 100)) : link.s;
    if (s != link.s && (full_ || request.given("link")))
      throw InputError(fmt::format("the link has the information exponent {}, not {}", link.s, s));
    const Exact r = read_exact(request, "r0");
    flow_.start = {s, read_exact(request, "delta"), r, read_exact(request, "cos0"),
                   request.given("v0") ? read_exact(request, "v0") : 1 - r * r};
    if (request.given("theta0")) {
      const Exact turn = exp(Exact::i() * s * read_exact(request, "theta0"));
      flow_.start.cos = (turn + 1 / turn) / 2;
      if (full_) flow_.theta = read_exact(request, "theta0").real(numeric::bits_for(digits_) + 64);
    }
    flow_.start.validate();
    if (full_) flow_.weights = link.weights();
    (request.given("until") ? flow_.goal.until : flow_.goal.epsilon) =
        read_exact(request, request.given("until") ? "until" : "epsilon");
    if (flow_.goal.until && decided_sign(*flow_.goal.until) < 0)
      throw InputError("--until must not be negative");
    if (flow_.goal.epsilon &&
        (decided_sign(*flow_.goal.epsilon) <= 0 || decided_sign(*flow_.goal.epsilon - 1) >= 0))
      throw InputError("--epsilon must lie strictly between 0 and 1");
  }

  Result run() {
    const auto& [s, delta, r, cos, v] = flow_.start;
    result_.blocks = {
        Heading{fmt::format("DeepSets flow on {}, s = {}, δ = {}",
                            full_ ? "the full loss" : "the loss L", s, request_.text("delta"))}};
    result_.data.set("s", s).set("loss", request_.text("loss"));
    solve();
    result_.data.set("time", end_ ? cell(end_->t, digits_) : Node());
    if (flow_.goal.epsilon)
      lines_.insert(
          lines_.begin(),
          end_ ? fmt::format("Accuracy {} is reached at time {}.", request_.text("epsilon"),
                             end_->t.value(digits_).value_or(Value()).decimal())
               : "The accuracy is never reached: " + never_ + ".");
    if (!end_) result_.notes.push_back("There is no time, as " + never_ + ".");
    if (end_)
      require_digits(end_->t, digits_, "The time", result_),
          require_digits(end_->r, digits_, "The final r", result_);
    const auto known = [&](const Exact& x) {
      return Quantity(Enclosure{x.real(numeric::bits_for(digits_))});
    };
    add_point("start", FlowPoint{known(0), known(r), known(cos), known(v)});
    add_point("dip", steps_.dip);
    add_point("final", end_);
    const bool stuck = s > 1 && is_degenerate();
    if (steps_.rest) steps_.rest->t = {};
    add_point("limit", full_ ? steps_.rest
                             : FlowPoint{{},
                                         known(stuck ? 0 : 1 - delta),
                                         stuck ? known(cos) : known(1),
                                         known(stuck ? 0 : delta * (1 - delta))});
    if (full_) classify_limit();
    result_.blocks.insert(result_.blocks.end(), {Paragraph{join(lines_, "\n")}, points_});
    if (!full_ && flow_.goal.epsilon) report_theorem();
    report_trajectory();
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_degenerate() const {
    return decided_sign(flow_.start.r) == 0 || decided_sign(flow_.start.cos + 1) == 0;
  }

  void solve() {
    const std::string method = request_.choice("method", {"both", "quadrature", "ode"});
    const auto never = flow_.goal.epsilon && !full_
                           ? never_accurate(flow_.start, *flow_.goal.epsilon)
                           : std::nullopt;
    never_ = never.value_or(full_ ? "the flow comes to rest short of it"
                                  : "r falls below 1 − ε first, and ε ≤ δ");
    const bool by_quadrature = !full_ && !never && method != "ode" && !is_degenerate();
    if (!full_ && !never && is_degenerate())
      result_.notes.emplace_back(
          "The first integral needs r₀ > 0 and cos sθ₀ > −1, so this result is estimated.");
    Budget budget = main_budget(request_);
    if (by_quadrature) end_ = flow_by_quadrature(flow_.start, flow_.goal, digits_, budget);
    result_.data.set("methods_agree", nullptr);
    if ((by_quadrature && method == "quadrature") ||
        (never && is_degenerate() && flow_.start.s > 1))
      return;
    try {
      Budget for_steps =
          by_quadrature || never
              ? Budget::to_try(request_.given("digits") ? work::side_asked_for : work::side)
              : main_budget(request_);
      steps_ = flow_by_steps(
          flow_,
          by_quadrature || never ? std::min(digits_, request_.given("digits") ? 16 : 10) : digits_,
          for_steps);
    } catch (const OverBudget&) {
      if (!by_quadrature && !never) throw;
      result_.notes.emplace_back(
          "The ODE solver ran out of work, so there is no trajectory and no cross-check.");
      return;
    }
    if (!by_quadrature && !never) end_ = steps_.end;
    if (!by_quadrature) return;
    const bool agree = end_ && steps_.end ? end_->t.ball().overlaps(steps_.end->t.ball()) &&
                                                end_->r.ball().overlaps(steps_.end->r.ball())
                                          : end_.has_value() == steps_.end.has_value();
    result_.data.set("methods_agree", agree)
        .set("time_by_ode", steps_.end ? cell(steps_.end->t, digits_) : Node());
    lines_.emplace_back(
        agree ? "The certified quadrature and the ODE solver agree within their errors."
              : "The ODE solver disagrees with the certified quadrature, whose result is shown; do "
                "not trust the trajectory.");
  }

  static Node point_data(const FlowPoint& point, int digits) {
    return Node()
        .set("t", cell(point.t, digits))
        .set("r", cell(point.r, digits))
        .set("cos", cell(point.cos, digits))
        .set("v", cell(point.v, digits));
  }

  void add_point(const char* name, const std::optional<FlowPoint>& point) {
    result_.data.set(name, point ? point_data(*point, digits_) : Node());
    if (point)
      points_.rows.push_back({name, cell(point->t, digits_), cell(point->r, digits_),
                              cell(point->cos, digits_), cell(point->v, digits_)});
  }

  void classify_limit() {
    int period = 0;
    for (const auto& weight : flow_.weights) period = std::gcd(period, weight.first);
    const bool global =
        steps_.rest_is_stable && sin(steps_.rest_theta.ball() * period / 2).contains_zero();
    const char* kind = global                  ? "global minimum"
                       : steps_.rest_is_stable ? "local minimum"
                                               : "saddle";
    result_.data.set("ends_in", kind).set("limit_theta", cell(steps_.rest_theta, digits_));
    lines_.push_back(fmt::format("The flow ends in a {}, at θ = {:.6f}.", kind,
                                 steps_.rest_theta.ball().to_double()));
  }

  void report_theorem() {
    const auto& [s, delta, r, cos, v] = flow_.start;
    const Exact epsilon = flow_.goal.epsilon.value();
    Table conditions{.title = "Conditions of Theorem 4.2, with the constant 1",
                     .columns = {"condition", "holds"}};
    Node list;
    add_row(conditions, list, {"0 < r₀ ≤ 1", decided_sign(r) > 0 && decided_sign(r - 1) <= 0});
    add_row(conditions, list, {"cos sθ₀ ≥ 1/2", decided_sign(2 * cos - 1) >= 0});
    add_row(conditions, list, {"v₀ = 1 − r₀²", decided_sign(v + r * r - 1) == 0});
    add_row(conditions, list, {"δ ≤ ε/2", decided_sign(2 * delta - epsilon) <= 0});
    add_row(conditions, list,
            {"δ ≤ r₀⁴/s^s", decided_sign(delta * pow(Exact(s), s) - r * r * r * r) <= 0});
    const auto exponent = numeric::fraction(-2 * (s - 1) * (s - 2), s);
    result_.data.set("conditions", list)
        .set("growth_exponent", exponent.get_d())
        .set("bound_exponent", s == 1 ? 0 : -4 * s)
        .set("growth", Node::List());
    result_.blocks.emplace_back(conditions);
    if (!end_ || is_degenerate()) return;
    Table growth{
        .title =
            s == 1 ? "The time is bounded as r₀ → 0"
                   : fmt::format("As r₀ → 0 the time grows like {}; the theorem's bound is 2^(s²) "
                                 "r₀^{} + log(1/ε)",
                                 s == 2 ? "log(1/r₀)" : "r₀^(" + exponent.get_str() + ")", -4 * s),
        .columns = {"r₀", "time", "bound"},
        .keys = {"r0", "time", "bound"}};
    Node rows;
    Budget budget = Budget::to_try(work::side);
    try {
      for (const int divisor : {1, 10, 100}) {
        const Exact smaller = r / divisor;
        const auto end = divisor == 1 ? end_
                                      : flow_by_quadrature(
                                            {s, delta, smaller, cos, v + r * r - smaller * smaller},
                                            flow_.goal, 2, budget);
        const Ball bound = (s == 1 ? Ball(0) : ldexp(pow(smaller.real(64), -4L * s), s * s)) -
                           log(epsilon.real(64));
        add_row(growth, rows,
                {cell(Enclosure{smaller.real(64)}, 3), end ? cell(end->t, 3) : Node(),
                 cell(Enclosure{bound}, 3)});
      }
    } catch (const OverBudget&) {
      result_.notes.emplace_back("The times from smaller r₀ were too much work.");
    }
    result_.data.set("growth", rows);
    result_.blocks.emplace_back(growth);
  }

  void report_trajectory() {
    const std::size_t count = steps_.trajectory.size();
    const std::size_t shown = std::min<std::size_t>(count, most_points_);
    Table table{.columns = {"t", "r", "cos", "v"}};
    Node list = Node::List();
    Plot plot{"DeepSets flow", "time", "", false, false, {{"r"}, {"cos sθ"}, {"v"}}};
    for (std::size_t i = 0; i < shown; ++i) {
      const auto& [t, r, cos, v] =
          steps_.trajectory[i * (count - 1) / std::max<std::size_t>(shown - 1, 1)];
      add_row(table, list,
              {cell(t, digits_), cell(r, digits_), cell(cos, digits_), cell(v, digits_)});
      std::size_t line = 0;
      for (const Quantity* part : {&r, &cos, &v})
        plot.series[line].x.push_back(t.ball().to_double()),
            plot.series[line++].y.push_back(part->ball().to_double());
      plot.log_x = t.ball() > 300;
    }
    result_.data.set("trajectory", list);
    if (count > 0) result_.csv = table, result_.plots.push_back(plot);
  }

  const Request& request_;
  int digits_;
  std::size_t most_points_;
  bool full_;
  theory::FlowRequest flow_{};
  theory::Flow steps_;
  std::optional<FlowPoint> end_;
  std::string never_;
  std::vector<std::string> lines_;
  Table points_{.columns = {"", "time", "r", "cos sθ", "v"}};
  Result result_;
};

}  // namespace

Command deepsets_flow_command() {
  return {"deepsets flow",
          "the gradient flow of a DeepSets student, and its time to an accuracy",
          "-s 3 --delta 0.001 --r0 0.1 --cos0 0.5 --epsilon 0.01",
          {{.name = "exponent",
            .help = "the information exponent (default: the link's)",
            .letter = 's',
            .called = "s"},
           {.name = "delta",
            .help = "the share of the teacher outside the student's range",
            .fallback = "0"},
           {.name = "r0", .help = "the size of the first correlation", .required = true},
           {.name = "cos0", .help = "cos sθ at the start", .fallback = "0.5"},
           {.name = "theta0", .help = "θ itself, on which the full loss depends"},
           {.name = "v0", .help = "the squared length across the teacher (default 1 − r0²)"},
           {.name = "epsilon",
            .help = "stop when r and cos sθ are 1 − ε or more, and v is ε or less",
            .fallback = "0.01"},
           {.name = "until", .help = "stop at this time instead"},
           {.name = "loss",
            .help = "correlation, the paper's L, or full, with the whole link",
            .fallback = "correlation"},
           link_option(),
           {.name = "method", .help = "both, quadrature or ode", .fallback = "both"},
           {.name = "points", .help = "the most points of the trajectory", .fallback = "200"},
           digits_option(),
           certify_option()},
          [](const Request& request) { return FlowReport(request).run(); }};
}

}  // namespace gegen::command
