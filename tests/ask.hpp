#pragma once

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "catch.hpp"
#include "gegen/gegen.hpp"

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

inline std::vector<double> signals(const std::string& model, gegen::Arguments arguments) {
  arguments.insert({{"model", model}, {"max-degree", "4"}});
  return column(ask("spectrum", arguments), "degrees", "xi_norm2");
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
