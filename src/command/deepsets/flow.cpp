#include "command/commands.hpp"
#include "command/deepsets/setup.hpp"
#include "core/limits.hpp"
#include "present/deepsets.hpp"

namespace gegen::command {
namespace {

Result run_deepsets_flow(const Request& request) {
  using Method = DeepSetsFlowRequest::Method;
  const auto typed = [&](const char* name) {
    return request.given(name) ? std::optional(request.text(name)) : std::nullopt;
  };
  const std::string method = request.choice("method", {"both", "quadrature", "ode"});
  DeepSetsFlowRequest flow{.r0 = request.text("r0"),
                           .delta = request.text("delta"),
                           .cos0 = typed("cos0"),
                           .theta0 = typed("theta0"),
                           .v0 = typed("v0"),
                           .epsilon = typed("epsilon"),
                           .until = typed("until"),
                           .loss = request.choice("loss", {"correlation", "full"}) == "full"
                                       ? DeepSetsLoss::full
                                       : DeepSetsLoss::correlation,
                           .link = typed("link"),
                           .method = method == "both"  ? Method::both
                                     : method == "ode" ? Method::ode
                                                       : Method::quadrature,
                           .points = static_cast<int>(request.integer("points", 2, 100'000)),
                           .certify = request.flag("certify")};
  if (request.given("exponent")) flow.exponent = request.integer("exponent", 1, 100);
  if (request.given("digits")) flow.digits = read_digits(request, limits::digits);
  return present::present(flow, deepsets_flow(flow));
}

}  // namespace

Command deepsets_flow_command() {
  return {
      "deepsets flow",
      "the gradient flow of a DeepSets student, and its time to an accuracy",
      "-s 3 --delta 0.001 --r0 0.1 --cos0 0.5 --epsilon 0.01",
      {{.name = "exponent",
        .help = "the information exponent (default: the link's)",
        .letter = 's',
        .called = "s",
        .takes = Takes::whole},
       {.name = "delta",
        .help = "the share of the teacher outside the student's range",
        .fallback = "0",
        .takes = Takes::constant},
       {.name = "r0",
        .help = "the size of the first correlation",
        .required = true,
        .takes = Takes::constant},
       {.name = "cos0", .help = "cos sθ at the start", .fallback = "0.5", .takes = Takes::constant},
       {.name = "theta0",
        .help = "θ itself, on which the full loss depends",
        .takes = Takes::constant},
       {.name = "v0",
        .help = "the squared length across the teacher (default 1 − r0²)",
        .takes = Takes::constant},
       {.name = "epsilon",
        .help = "stop when r and cos sθ are 1 − ε or more, and v is ε or less",
        .fallback = "0.01",
        .takes = Takes::constant},
       {.name = "until", .help = "stop at this time instead", .takes = Takes::constant},
       {.name = "loss",
        .help = "correlation, the paper's L, or full, with the whole link",
        .fallback = "correlation"},
       link_option(),
       {.name = "method", .help = "both, quadrature or ode", .fallback = "both"},
       {.name = "points", .help = "the most points of the trajectory", .fallback = "200"},
       digits_option(),
       certify_option()},
      run_deepsets_flow};
}

}  // namespace gegen::command
