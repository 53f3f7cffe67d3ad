#pragma once

#include "command/options.hpp"
#include "theory/deepsets/analytic.hpp"
#include "theory/deepsets/flow.hpp"
#include "theory/deepsets/student.hpp"

/// What the deepsets commands share.
namespace gegen::command {

struct DeepSetsLink {
  syntax::Expr formula;
  theory::Taylor taylor;
  int s;

  [[nodiscard]] numeric::Ball alpha(int j) const;
  /// j|α_j|², the weights of the flow of L̂.
  [[nodiscard]] std::map<int, numeric::Ball> weights() const;
};

struct DeepSetsSetup {
  int n;
  int width;
  int rows;
  syntax::Expr activation;  ///< Null for the experiment's, which is given by its coefficients.
  std::vector<double> turns;
  std::vector<model::Complex> teacher;

  /// c_k √k for k = 1, …, count.
  [[nodiscard]] std::vector<numeric::Ball> scales(int count, long precision) const;
  /// Random but for what the user gave.
  [[nodiscard]] model::DeepSetsInstance instance(std::uint64_t seed) const;
};

[[nodiscard]] Option link_option();
/// --link, --activation, -N, -M, --rows, --weights, --teacher and --seed, followed by `more`.
[[nodiscard]] std::vector<Option> with_setup_options(std::vector<Option> more);
[[nodiscard]] DeepSetsLink read_link(const Request& request, int digits, Result& result);
[[nodiscard]] DeepSetsSetup read_setup(const Request& request, int n);

[[nodiscard]] numeric::Exact read_exact(const Request& request, const std::string& name);
/// A list such as "0.6, 0.8*i".
[[nodiscard]] std::vector<model::Complex> read_complex_list(const Request& request,
                                                            const std::string& name);

/// The start with ⟨Aw, h*⟩ = m and ‖Aw‖ = 1.
[[nodiscard]] theory::FlowStart start_from(int s, double delta, model::Complex m);

}  // namespace gegen::command
