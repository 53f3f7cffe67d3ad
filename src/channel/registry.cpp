#include <stdexcept>

#include "channel/channel.hpp"

namespace gegen::channel {

const Channel& noise_free();
const Channel& normal();
const Channel& laplace();
const Channel& bernoulli();
const Channel& signs();
const Channel& poisson();
const Channel& uniform();
const Channel& student(const Expr& freedom);

const Channel& of(model::Law law, const Expr& freedom) {
  switch (law) {
    case model::Law::noise_free: return noise_free();
    case model::Law::normal: return normal();
    case model::Law::laplace: return laplace();
    case model::Law::bernoulli: return bernoulli();
    case model::Law::signs: return signs();
    case model::Law::poisson: return poisson();
    case model::Law::uniform: return uniform();
    case model::Law::student:
      if (freedom) return student(freedom);
  }
  throw std::logic_error("a label law has no channel");
}

}  // namespace gegen::channel
