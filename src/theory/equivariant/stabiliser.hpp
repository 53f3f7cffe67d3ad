#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/budget.hpp"
#include "expectation/problem/problem.hpp"
#include "numeric/exact_space.hpp"
#include "numeric/quantity.hpp"
#include "theory/equivariant/evidence.hpp"

/// What a group must supply for alignment and leap (docs/mathematics.md).
namespace gegen::theory {

/// What the learner may do with a label.
enum class Query {
  any,          ///< Transform it: statistical queries, and the generative leap.
  correlation,  ///< Only multiply by it: correlational queries, and the information leap.
};

/// The law that a test must tell from the model's.
enum class Null {
  average,      ///< The mean of the model's images under the group.
  independent,  ///< The label is independent of x.
};

struct GammaNorms {
  Quantity trace;
  Quantity frobenius;
  Quantity operator_norm;

  [[nodiscard]] static GammaNorms all(const Quantity& value) { return {value, value, value}; }
};

/// Where to look for a signal: the irreducible of a degree, at this d or, as d → ∞, in the term
/// of relative size d^−traces.
struct Probe {
  int degree;
  int traces = 0;
  bool at_this_d = false;

  [[nodiscard]] int order() const { return degree + 2 * traces; }
  auto operator<=>(const Probe&) const = default;
};

[[nodiscard]] inline Quantity no_invariant_signal() {
  return Quantity::zero("the average null has the model's invariants");
}

class Stabiliser;

struct Step {
  std::vector<Probe> probes;                      ///< Those that have a signal.
  std::vector<std::vector<Quantity>> basis = {};  ///< Orthonormal new directions, or
  std::vector<int> coordinates = {};              ///< new coordinates, counted from 1.
  std::shared_ptr<Stabiliser> next = {};

  [[nodiscard]] std::size_t directions() const { return basis.size() + coordinates.size(); }
};

struct Finding {
  std::optional<Step> step;  ///< Nothing if no probe has a signal.
  Evidence evidence = {};    ///< That the probes find this and no more.
};

/// The subgroup that fixes what is known, with the model's law on it.
class Stabiliser {
 public:
  virtual ~Stabiliser() = default;

  /// The relevant directions that are not known yet.
  [[nodiscard]] virtual int hidden() const = 0;
  /// The last degree that can have a signal, if there is a last.
  [[nodiscard]] virtual std::optional<int> last_degree() const = 0;
  /// The last order that a search for the next step should try.
  [[nodiscard]] virtual int last_order() const = 0;

  /// These three need a dimension. Γ has at most the rank given.
  [[nodiscard]] virtual numeric::Integer dimension(int degree) const = 0;
  [[nodiscard]] virtual numeric::Integer rank(int degree) const = 0;
  [[nodiscard]] virtual GammaNorms gamma(int degree, int digits, Budget& budget) = 0;
  /// Says that Γ will be asked for up to this degree, so that the degrees can share their work.
  virtual void expect_degrees(int /*last*/) {}
  /// Whether every element leaves the model as it is, although some directions are not known.
  [[nodiscard]] virtual bool fixes_model(Budget& /*budget*/) const { return false; }
  /// No eigenvalue of any Γ is larger.
  [[nodiscard]] virtual double eigenvalue_bound() const { return 1; }
  /// Γ of the trivial irreducible, which is the signal of invariant tests.
  [[nodiscard]] virtual Quantity invariant_signal(int /*digits*/, Budget& /*budget*/) {
    return no_invariant_signal();
  }
  /// A quick Γ of few digits, for a group that has one.
  [[nodiscard]] virtual std::optional<GammaNorms> rough_gamma(int /*degree*/, Budget& /*budget*/) {
    return std::nullopt;
  }

  /// The joint span of what the probes find.
  [[nodiscard]] virtual Finding step(const std::vector<Probe>& probes, Budget& budget) = 0;

  /// The exponent of queries that do not adapt, for a group that has one.
  [[nodiscard]] virtual std::optional<int> cover() const { return std::nullopt; }

  /// The sharp threshold α_c of a step of order 2; not finite, with the reason, if it is not
  /// computed.
  [[nodiscard]] virtual Quantity threshold(int /*digits*/, Budget& /*budget*/) {
    return Quantity::missing("it is known for Gaussian input only");
  }
};

/// How to sample, where nothing better applies. The call's effort multiplies the samples.
struct Sampling {
  std::uint64_t seed = 0;
  /// Calls body(0), …, body(count − 1), perhaps on several threads.
  std::function<void(std::size_t count, const std::function<void(std::size_t)>& body)> for_each =
      [](std::size_t count, const std::function<void(std::size_t)>& body) {
        for (std::size_t k = 0; k < count; ++k) body(k);
      };
};

struct GroupProblem {
  model::Model model;
  Dimension d = {};
  Query query = Query::any;
  std::vector<numeric::ExactVector> given = {};  ///< Known directions, in the model's indices.
  Sampling sampling = {};
  /// If not, a quadrature of several indices stops at the digits that it reaches quickly.
  bool insists_on_digits = false;
  Null null = Null::average;
  std::vector<int> known = {};  ///< On the hypercube, in place of `given`: coordinates, from 0.
};

}  // namespace gegen::theory
