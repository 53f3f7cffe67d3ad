#pragma once

#include <string>

namespace gegen {

/// A model, in the language of docs/models.md.
struct ModelSpec {
  std::string text;  ///< The label, such as "tanh(g) + 0.5*noise".
  /// The law of x: gaussian, sphere, ball, student:NU, radius:DENSITY or hypercube.
  std::string input = "gaussian";
  bool norm_seen = true;  ///< Whether the learner sees the norm of x.
};

}  // namespace gegen
