#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gegen/answer.hpp"

namespace gegen {

struct EvaluateRequest {
  std::string model;
  /// One number for each index, point after point. Each stands for its shortest decimal.
  std::vector<double> at = {};
  std::optional<std::int64_t> d = {};
  std::optional<double> radius = {};
  std::optional<double> noise = {};
  int digits = 15;  ///< From 1 to 1000.
};

struct EvaluateResult : Answer {
  struct Point {
    std::vector<double> at;
    std::optional<Value> value;  ///< Nothing where the model is undefined.
  };
  std::string reading = {};  ///< In the basic operations, with the indices g, or g1, g2, …
  int indices = 0;
  std::vector<Point> points = {};
};

/// How a model is read, and its values: a check of pasted code against its source.
///
/// Accuracy: exact or certified.
/// Throws InputError for a text that cannot be read, or a value that needs a missing field.
[[nodiscard]] EvaluateResult evaluate(const EvaluateRequest& request, const Context& context = {});

}  // namespace gegen
