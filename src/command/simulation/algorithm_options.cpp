#include "command/simulation/algorithm_options.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"

namespace gegen::command {

std::vector<std::string> algorithm_names(bool AlgorithmInfo::*property) {
  std::vector<std::string> names;
  for (const auto& algorithm : known_algorithms())
    if (property == nullptr || algorithm.*property) names.push_back(algorithm.name);
  return names;
}

std::string one_of(std::vector<std::string> names) {
  const std::string last = names.back();
  names.pop_back();
  return names.empty() ? last : join(names, ", ") + " or " + last;
}

Option option_of_some(const std::string& name, const std::string& help, Option::Kind kind,
                      Takes takes, std::vector<std::string> words) {
  std::vector<std::string> users;
  for (const auto& algorithm : known_algorithms())
    if (std::ranges::count(algorithm.options, name) > 0) users.push_back(algorithm.name);
  return {.name = name,
          .help = join(users, ", ") + ": " + help,
          .kind = kind,
          .takes = takes,
          .words = std::move(words)};
}

std::vector<Option> with_algorithm_options(std::vector<Option> more) {
  constexpr auto value = Option::Kind::value;
  more.insert(
      more.begin(),
      {{.name = "degree",
        .help = "the harmonic degree; for " +
                one_of(algorithm_names(&AlgorithmInfo::degree_is_hermite_order)) +
                ", the Hermite order",
        .letter = 'l',
        .takes = Takes::whole},
       {.name = "transform",
        .help = "the weights: optimal, xi, or an expression in y and r",
        .fallback = "optimal",
        .takes = Takes::formula,
        .words = {"optimal", "xi"}},
       option_of_some(
           "activation",
           "an expression in g, in place of the polynomial of that degree, or of a kernel's ReLU",
           value, Takes::formula),
       option_of_some("rate", "the step size: a number, or an expression in d such as 0.05/d",
                      value, Takes::real),
       option_of_some("start", "the first overlap, or random", value, Takes::real, {"random"}),
       option_of_some("loss", "correlation, which is the default, or squared", value,
                      Takes::formula, {"correlation", "squared"}),
       option_of_some("raw-x", "run on x, and not on x/‖x‖", Option::Kind::flag),
       option_of_some("kernel",
                      "an expression in t = ⟨x,x′⟩/d, or ntk (the default) or random-features",
                      value, Takes::formula, {"ntk", "random-features", "rf", "nngp"}),
       option_of_some("ridge", "what is added to the kernel matrix's diagonal; 0.001 by default",
                      value, Takes::real),
       {.name = "prior",
        .help =
            "amp, bayes: the law of the weights: gaussian (the default), rademacher or sparse:RHO",
        .takes = Takes::input_law}});
  return more;
}

std::vector<std::string> with_algorithm_option_names(std::vector<std::string> more) {
  for (const Option& option : with_algorithm_options({})) more.push_back(option.name);
  return more;
}

std::vector<Option> with_random_options(std::vector<Option> more) {
  more.insert(more.begin(),
              {seed_option(),
               {.name = "threads", .help = "how many threads to use; 0 is all", .fallback = "0"}});
  return more;
}

Option boost_option() {
  return {.name = "boost",
          .help = "follow the estimate with this many tensor power steps",
          .takes = Takes::whole};
}

Option boost_degree_option() {
  return {.name = "boost-degree", .help = "their degree", .takes = Takes::whole};
}

std::pair<std::optional<int>, std::optional<int>> read_boost(const Request& request) {
  std::pair<std::optional<int>, std::optional<int>> boost;
  if (request.given("boost")) boost.first = request.integer("boost", 0, 1000);
  if (request.given("boost-degree")) boost.second = request.integer("boost-degree", 2, 40);
  return boost;
}

void refuse_options(const Request& request, const std::vector<std::string>& names,
                    const std::string& user) {
  for (const auto& name : names)
    if (request.given(name) && request.text(name) != "false")
      throw InputError(user + " has no use for --" + name);
}

AlgorithmSpec read_algorithm_spec(const Request& request, const std::vector<std::string>& names) {
  // For one that has a curve only, the library gives the reason.
  const std::string typed = lower_case(trim(request.text("algorithm")));
  const bool is_curve_only = std::ranges::count(known_curves(), typed, &AlgorithmInfo::name) >
                             std::ranges::count(algorithm_names(), typed);
  AlgorithmSpec algorithm{is_curve_only ? typed : request.choice("algorithm", names)};
  if (request.given("degree")) algorithm.degree = request.integer("degree", 1, 40);
  // A run file's line of settings names the default also for an algorithm without weights.
  if (request.differs_from_default("transform")) algorithm.transform = request.text("transform");
  if (request.given("activation")) algorithm.activation = request.text("activation");
  if (request.given("rate") && read_real_number(request.text("rate"))) {
    algorithm.rate = request.real("rate", 1e-100, 1e6);
  } else if (request.given("rate")) {
    algorithm.rate_formula = request.text("rate");
  }
  algorithm.random_start =
      request.given("start") && lower_case(trim(request.text("start"))) == "random";
  if (request.given("start") && !algorithm.random_start) {
    if (!read_real_number(request.text("start")))
      throw InputError("--start must be a number or random, not '" +
                       request.text("start").substr(0, 60) + "'");
    algorithm.start = request.real("start", 1e-12, 0.999999);
  }
  if (request.given("loss")) algorithm.loss = request.choice("loss", {"correlation", "squared"});
  if (request.given("kernel")) algorithm.kernel = request.text("kernel");
  if (request.given("ridge")) algorithm.ridge = request.real("ridge", 0, 1e30);
  algorithm.prior = read_prior(request);
  algorithm.raw_x = request.flag("raw-x");
  return algorithm;
}

}  // namespace gegen::command
