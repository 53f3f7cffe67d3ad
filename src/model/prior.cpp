#include "model/prior.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "gegen/errors.hpp"

namespace gegen::model {

std::string Prior::text() const {
  return kind == Kind::gaussian     ? "gaussian"
         : kind == Kind::rademacher ? "rademacher"
                                    : fmt::format("sparse:{}", density);
}

std::string Prior::words() const {
  return kind == Kind::gaussian ? "Gaussian weights"
         : kind == Kind::rademacher
             ? "weights of ±1"
             : fmt::format("sparse Gaussian weights of density {:.10g}", density);
}

Prior parse_prior(std::string_view text) {
  constexpr double least_density = 1e-9;
  const auto colon = text.find(':');
  const std::string name = lower_case(trim(text.substr(0, colon)));
  const bool is_sparse = is_one_of(name, "sparse gauss-bernoulli bernoulli-gaussian");
  const bool is_signs = is_one_of(name, "rademacher ±1 +-1 ising");
  if (!is_sparse && !is_signs && !is_one_of(name, "gaussian normal spherical"))
    throw InputError("unknown prior '" + name.substr(0, 60) + "'" +
                     suggestion(name, {"gaussian", "rademacher", "sparse"}) +
                     "; the priors are gaussian, rademacher (±1) and sparse:RHO");
  if (!is_sparse) {
    if (colon != std::string_view::npos)
      throw InputError("the prior " + name + " takes no parameter");
    return {is_signs ? Prior::Kind::rademacher : Prior::Kind::gaussian};
  }
  const auto density = colon == std::string_view::npos
                           ? std::nullopt
                           : read_real_number(trim(text.substr(colon + 1)));
  if (!density || !(*density >= least_density && *density <= 1))
    throw InputError(
        "sparse:RHO needs the share RHO of weights that are not 0, from 1e-9 to 1, as in "
        "sparse:0.1");
  return *density == 1 ? Prior() : Prior{Prior::Kind::sparse, *density};
}

}  // namespace gegen::model
