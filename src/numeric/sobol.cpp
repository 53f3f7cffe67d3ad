#include "numeric/sobol.hpp"

#include <boost/random/sobol.hpp>

namespace gegen::numeric {

Sobol::Sobol(std::size_t dimension, std::size_t count)
    : points_(dimension * count), keys_(dimension) {
  // Boost leaves out the first point, which is 0.
  boost::random::sobol sequence(dimension);
  for (std::size_t i = dimension; i < points_.size(); ++i) points_[i] = reversed(sequence() >> 32U);
}

void Sobol::scramble(std::mt19937_64& generator) {
  for (auto& key : keys_)
    for (auto& word : key) word = generator();
}

}  // namespace gegen::numeric
