#include <fmt/core.h>

#include <atomic>

#include "command/commands.hpp"
#include "command/deepsets/setup.hpp"
#include "sim/deepsets/descent.hpp"
#include "sim/kernels/threads.hpp"

namespace gegen::command {
namespace {

struct Curves {
  std::size_t run;
  bool whole_link;
  double delta;
  std::vector<sim::Statistics> record;
};

class Experiment {
 public:
  explicit Experiment(const Request& request)
      : request_(request),
        link_(read_link(request, 10, result_)),
        setup_(read_setup(request, static_cast<int>(request.integer("size", 2, 250)))),
        descent_{false, request.real("rate", 1e-9, 10), request.integer("steps", 1, 1'000'000'000),
                 0, request.real("tolerance", 0, 1e-2)} {
    descent_.record_every = (descent_.steps - 1) / request.integer("points", 1, 10'000) + 1;
  }

  Result run() {
    const std::string loss = request_.choice("loss", {"both", "correlation", "full"});
    const auto samples = request_.integer("samples", 1, 1'000'000'000'000);
    const auto runs = static_cast<std::size_t>(request_.integer("runs", 1, 1000));
    const auto seed =
        static_cast<std::uint64_t>(request_.integer("seed", 0, std::int64_t{1} << 53));
    const double bytes = 8.0 * samples * (setup_.width + 1);
    sim::require_memory(bytes);
    // At most 400 MB at once, unless a single run needs more.
    const auto asked = static_cast<int>(request_.integer("threads", 0, 4096));
    const int threads =
        asked > 0 ? asked
                  : static_cast<int>(std::clamp<double>(4e8 / bytes, 1, sim::available_threads()));
    sim::require_memory(bytes * std::min<double>(threads, runs));
    sim::DeepSetsProblem problem{setup_.n, {}, {}, {}};
    for (const auto& scale : setup_.scales(setup_.rows, 256))
      problem.scales.push_back(scale.contains_zero() ? 0 : scale.to_double());
    for (int j = 0; j <= link_.taylor.degrees().back(); ++j)
      problem.link.push_back(link_.taylor.coefficients[j].contains_zero()
                                 ? 0
                                 : link_.taylor.coefficients[j].to_double());

    std::vector<std::vector<Curves>> all(runs);
    std::atomic<int> done = 0;
    report_progress("training", 0);
    sim::parallel_for(runs, threads, [&](std::size_t run) {
      sim::DeepSetsProblem own = problem;
      own.instance = setup_.instance(seed + run);
      const sim::DeepSetsData data(own, samples, {seed + run, 0});
      sim::Descent descent = descent_;
      for (const bool whole_link : {false, true}) {
        descent.whole_link = whole_link;
        if (loss != (whole_link ? "correlation" : "full"))
          all[run].push_back({run, whole_link, data.delta(), data.descend(descent)});
      }
      report_progress("training", ++done / static_cast<double>(runs));
    });

    result_.plots = {{"r under L", "step"},
                     {"cos sθ under L", "step"},
                     {"v under L", "step"},
                     {"r under the full loss", "step"}};
    for (const auto& run : all)
      for (const Curves& curves : run) report(curves);
    std::erase_if(result_.plots, [](const Plot& plot) { return plot.series.empty(); });
    result_.data.set("N", setup_.n)
        .set("M", setup_.width)
        .set("rows", setup_.rows)
        .set("samples", samples)
        .set("steps", descent_.steps)
        .set("rate", descent_.rate)
        .set("seed", seed)
        .set("s", link_.s)
        .set("runs", list_);
    result_.blocks = {
        Heading{fmt::format("DeepSets descent: N = {}, M = {}, {} samples, {} steps at rate {}",
                            setup_.n, setup_.width, samples, descent_.steps, descent_.rate)},
        summary_};
    result_.notes.emplace_back(
        "Each run is one random outcome, in single precision: its numbers are data, shown to 3 "
        "digits, and not estimates. The flow is the population ODE from the same start.");
    return std::move(result_);
  }

 private:
  static double datum(double value) {
    return std::stod(fmt::format("{:.3g}", std::abs(value) < 1e-30 ? 0 : value));
  }

  void report(const Curves& curves) {
    const auto& [run, whole_link, delta, record] = curves;
    // A step advances the time of L̂ by the rate, and that of L by s|α_s| times as much.
    const double pace =
        descent_.rate * (whole_link ? 1 : link_.s * std::abs(link_.alpha(link_.s).to_double()));
    const auto step_of = [&](std::size_t i) {
      return std::min<std::int64_t>(i * descent_.record_every, descent_.steps);
    };
    theory::FlowRequest flow{start_from(link_.s, delta, record[0].m),
                             {.until = numeric::Rational(pace * descent_.steps)}};
    if (whole_link) flow.weights = link_.weights(), flow.theta = std::arg(record[0].m);
    for (std::size_t i = 0; i < record.size(); ++i) flow.times.push_back(pace * step_of(i));
    Budget budget = Budget::of(work::hard_answer);
    const auto predicted = flow_by_steps(flow, 5, budget).trajectory;
    const char* loss = whole_link ? "full" : "correlation";
    const bool diverged = step_of(record.size() - 1) < descent_.steps;
    if (diverged)
      result_.notes.push_back(fmt::format("Run {} diverged on the {} loss after step {}.", run,
                                          loss, step_of(record.size() - 1)));

    Node trajectory;
    Table table{.columns = {"step", "r", "cos", "v", "flow_r", "flow_cos", "flow_v"}};
    if (!result_.csv)
      result_.csv = Table{
          .columns = {"run", "loss", "step", "r", "cos", "v", "flow_r", "flow_cos", "flow_v"}};
    for (std::size_t i = 0; i < record.size(); ++i) {
      add_row(table, trajectory,
              {step_of(i), datum(std::abs(record[i].m)),
               datum(std::cos(link_.s * std::arg(record[i].m))), datum(record[i].v),
               predicted[i].r.value(5), predicted[i].cos.value(5), predicted[i].v.value(5)});
      result_.csv->rows.push_back({run, loss});
      result_.csv->rows.back().insert(result_.csv->rows.back().end(), table.rows[i].begin(),
                                      table.rows[i].end());
    }
    for (std::size_t column = 1; column <= (whole_link ? 1 : 3); ++column) {
      Series data{.label = run == 0 ? "descent" : "", .colour = static_cast<int>(run)};
      Series theory{.label = run == 0 ? "flow" : "",
                    .style = Series::Style::dashes,
                    .colour = static_cast<int>(run)};
      for (const auto& row : table.rows) {
        data.x.push_back(row[0].number()), data.y.push_back(row[column].number());
        if (const auto* value = row[column + 3].get_if<Value>())
          theory.x.push_back(row[0].number()), theory.y.push_back(value->to_double().value_or(0));
      }
      auto& series = result_.plots[whole_link ? 3 : column - 1].series;
      series.insert(series.end(), {data, theory});
    }
    const auto& last = table.rows.back();
    summary_.rows.push_back({run, loss, datum(delta), table.rows[0][1], table.rows[0][2], last[1],
                             last[2], last[3], predicted[record.size() - 1].r.value(3)});
    list_.push(Node()
                   .set("run", run)
                   .set("loss", loss)
                   .set("delta", datum(delta))
                   .set("diverged", diverged)
                   .set("final", trajectory.at(std::to_string(record.size() - 1)))
                   .set("trajectory", trajectory));
  }

  const Request& request_;
  Result result_;
  DeepSetsLink link_;
  DeepSetsSetup setup_;
  sim::Descent descent_;
  Table summary_{
      .columns = {"run", "loss", "δ", "r₀", "cos sθ₀", "r", "cos sθ", "v", "r of the flow"}};
  Node list_;
};

}  // namespace

Command deepsets_simulate_command() {
  return {
      "deepsets simulate", "the paper's experiment on sampled data, beside the flow",
      "--runs 2 --loss correlation",
      with_setup_options(
          {{.name = "samples", .help = "the samples of a run", .letter = 'm', .fallback = "50000"},
           {.name = "steps", .help = "the steps of preconditioned descent", .fallback = "20000"},
           {.name = "rate", .help = "their size", .fallback = "0.0025"},
           {.name = "runs",
            .help = "independent runs, with the seeds from --seed on",
            .fallback = "10"},
           {.name = "loss",
            .help = "correlation (L), full (with the whole link) or both",
            .fallback = "both"},
           {.name = "tolerance",
            .help = "of the gradient between passes over the data; 0 for a pass at every step",
            .fallback = "1e-4"},
           {.name = "points", .help = "the recorded points of a run", .fallback = "200"},
           {.name = "threads", .help = "0 for all", .fallback = "0"}}),
      [](const Request& request) { return Experiment(request).run(); }};
}

}  // namespace gegen::command
