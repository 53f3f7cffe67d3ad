#include "command/simulation/algorithm_options.hpp"

#include <cmath>

#include "core/text.hpp"
#include "syntax/parser.hpp"

namespace gegen::command {

std::vector<Option> with_algorithm_options(std::vector<Option> more) {
  more.insert(more.begin(),
              {{.name = "degree",
                .help = "the harmonic degree; for smoothing and partial trace, the Hermite order",
                .letter = 'l'},
               {.name = "transform",
                .help = "the weights: optimal, xi, or an expression in y and r",
                .fallback = "optimal"},
               {.name = "activation",
                .help = "sgd: an expression in g, in place of the polynomial of that degree"},
               {.name = "rate", .help = "sgd: the step size"},
               {.name = "start", .help = "sgd: the first overlap"}});
  return more;
}

std::vector<Option> with_random_options(std::vector<Option> more) {
  more.insert(more.begin(),
              {{.name = "seed", .help = "the same seed gives the same result", .fallback = "0"},
               {.name = "threads", .help = "how many threads to use; 0 is all", .fallback = "0"}});
  return more;
}

void refuse_options(const Request& request, const std::vector<std::string>& names,
                    const std::string& user) {
  for (const auto& name : names)
    if (request.given(name) && request.text(name) != "false")
      throw InputError(user + " has no use for --" + name);
}

verify::Algorithm read_algorithm(const Request& request, const std::vector<std::string>& names) {
  verify::Algorithm algorithm{request.choice("algorithm", names)};
  if (request.given("degree")) algorithm.degree = request.integer("degree", 1, 40);
  if (algorithm.name == "spectral" && algorithm.degree > 2)
    throw InputError("the spectral method has degree 1 or 2; use unfolding above that");
  const std::string transform = lower_case(request.text("transform"));
  if (transform == "xi") {
    algorithm.transform = {theory::Transform::Kind::xi};
  } else if (transform != "optimal") {
    algorithm.transform = {theory::Transform::Kind::typed,
                           syntax::parse(request.text("transform"), {.symbols = {"y", "r", "d"}})};
  }
  if (!algorithm.is_online()) refuse_options(request, {"rate", "start"}, algorithm.name);
  if (algorithm.name != "sgd") refuse_options(request, {"activation"}, algorithm.name);
  if (request.given("activation")) {
    algorithm.activation =
        syntax::parse(request.text("activation"), {.indices = true, .symbols = {"r", "d"}});
    if (count_indices(algorithm.activation) != 1)
      throw InputError("the activation must be a function of one index, g");
  }
  if (request.given("rate")) algorithm.rate = request.real("rate", 1e-100, 1e6);
  if (request.given("start")) algorithm.start = request.real("start", 1e-12, 0.999999);
  return algorithm;
}

sim::Trials read_trials(const Request& request, std::int64_t count) {
  return {count, static_cast<std::uint64_t>(request.integer("seed", 0, std::int64_t{1} << 53)),
          static_cast<int>(request.integer("threads", 0, 4096))};
}

Node sampled(const std::optional<sim::Estimate>& estimate, double spread) {
  if (!estimate) return {};
  const double error = std::isfinite(estimate->standard_error) ? estimate->standard_error : spread;
  return std::isfinite(estimate->value) && std::isfinite(error)
             ? Node(Value::sampled(estimate->value, error))
             : Node();
}

}  // namespace gegen::command
