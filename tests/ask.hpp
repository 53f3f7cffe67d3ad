#pragma once

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "catch.hpp"
#include "gegen/gegen.hpp"
#include "theory/single_index/spectrum.hpp"

/// The data of a command that must succeed.
inline gegen::Node ask(const std::string& command, const gegen::Arguments& arguments) {
  const gegen::Result result = gegen::run(command, arguments);
  CAPTURE(command, result.notes);
  REQUIRE(result.status == gegen::Status::done);
  return result.data;
}

inline const gegen::Node::List& list_at(const gegen::Node& data, const std::string& path) {
  return std::get<gegen::Node::List>(data.at(path).content());
}

inline const gegen::Value& value_at(const gegen::Node& data, const std::string& path) {
  return std::get<gegen::Value>(data.at(path).content());
}

/// One field of each entry of a list.
inline std::vector<double> column(const gegen::Node& data, const std::string& list,
                                  const std::string& field) {
  std::vector<double> numbers;
  for (const auto& entry : list_at(data, list)) numbers.push_back(entry.at(field).number());
  return numbers;
}

/// ‖ξ_ℓ‖² to 10 digits at degrees 1 to 4, for the arguments d, input and no-norm.
inline std::vector<double> signals(const std::string& model, gegen::Arguments arguments) {
  arguments.insert({"input", "gaussian"});
  gegen::Budget budget = gegen::Budget::of(gegen::work::answer, gegen::work::with_overtime);
  std::vector<double> values;
  for (const auto& signal : gegen::theory::spectrum(
           gegen::model::parse_model(model, gegen::model::parse_input_law(arguments.at("input")),
                                     !arguments.contains("no-norm")),
           std::llround(std::stod(arguments.at("d"))), {1, 2, 3, 4}, 10, budget)) {
    CAPTURE(model, values.size() + 1);
    REQUIRE((signal.ball().contains_zero() ? abs(signal.ball()) < 1e-10
                                           : has_digits(signal.ball(), 10)));
    values.push_back(signal.ball().contains_zero() ? 0 : signal.ball().to_double());
  }
  return values;
}

/// Whether each number is within the relative tolerance of its partner.
inline bool agree(const std::vector<double>& a, const std::vector<double>& b, double tolerance) {
  return std::ranges::equal(
      a, b, [&](double x, double y) { return std::abs(x - y) <= tolerance * std::abs(y) + 1e-15; });
}

/// A link with a kink, a jump or a turning point at a random place.
inline std::string random_link(unsigned seed) {
  std::mt19937 random(seed);
  const auto constant = [&] { return static_cast<double>(random() % 15 + 1) / 10; };
  const std::array outer{"tanh", "abs", "relu", "sin", "gelu", "sign"};
  const double slope = constant();
  const double shift = constant();
  return fmt::format("({}({}*g - {}) + {}*g^2/4)", outer.at(seed % outer.size()), slope, shift,
                     constant());
}
