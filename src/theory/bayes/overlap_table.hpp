#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "expectation/smoothed/information.hpp"

namespace gegen::theory {

using expectation::Overlap;

/// A number with an estimate of its error.
struct Rough {
  double value = 0;
  double error = 0;
};

/// A function of the overlap that is not negative, as polynomials on panels: in q up to 1/2, and in
/// the blur t = √v from there on. Towards q = 0 and t = 0 the panels shrink as far as it needs.
class OverlapTable {
 public:
  struct Shape {
    int order = 0;  ///< It is q^order times a smooth function.
    int pole = 0;   ///< It is expected to be a smooth function of t, over t^pole.
    /// Whether that function keeps its digits down to q = 0, and to t = 0.
    bool is_relative_in_q = true;
    bool is_relative_in_t = true;
    std::optional<double> limit = {};  ///< Of that smooth function at t = 0, if it is known.
    double finest = 1;          ///< The shortest length in g on which the model has a feature.
    double least_blur = 1e-11;  ///< The last panel is split no further.
    /// If it is set, only integrals up to the overlap 1 are wanted, from this blur or a larger one.
    std::optional<double> integrated_from = {};
    double beside = 0;  ///< What is added to each of those integrals.
  };
  using Function = std::function<std::vector<expectation::Reading>(std::span<const Overlap>)>;

  /// Its errors are only its own estimates. An earlier table lends its panels.
  OverlapTable(const Function& function, const Shape& shape, const expectation::SmoothedPass& pass,
               const OverlapTable* earlier);

  /// Raises its errors to twice its differences from a table of another pass.
  void compare_with(const OverlapTable& other);

  /// Takes its value at q = 0 from elsewhere, for one that is too small for it.
  void start_at(Rough value) { start_ = value; }
  /// Whether it is seen to rise from q = 0 to this small q, whatever the error of its start.
  [[nodiscard]] bool rises_to(double q) const;

  [[nodiscard]] Rough at(Overlap overlap) const;
  /// ∫ dq, from one overlap to a higher one.
  [[nodiscard]] Rough integral(Overlap low, Overlap high) const;
  [[nodiscard]] int pole() const { return shape_.pole; }
  /// The limit of t^pole times it, if it has settled.
  [[nodiscard]] Rough limit() const;
  /// 0 if it has settled into its shape as t → 0. Otherwise it is known only down to this blur.
  [[nodiscard]] double open_below() const;
  /// Below this blur it is one polynomial.
  [[nodiscard]] double last_panel() const { return panels_.back().high; }

 private:
  /// One that ends at 0 has the smooth function, and any other the logarithm against the log odds.
  struct Panel {
    bool is_in_q;
    double low;
    double high;
    std::vector<double> series = {};
    double error = 0;  ///< Of the series. Until there is one, that of the panel that was split.
    bool has_converged = false;

    [[nodiscard]] double point(double x) const;
    /// The logarithm of q/v, or of v/q for a panel in t.
    [[nodiscard]] double odds(double point) const;
    [[nodiscard]] double at_odds(double odds) const;
    /// The upper ends of the parts into which it is split.
    [[nodiscard]] std::vector<double> cuts(double tolerance) const;
    /// Whether a feature of the model may act only below its first node.
    [[nodiscard]] bool hides_features(const Shape& shape) const;
    /// Whether a split would not help, although it has not converged.
    [[nodiscard]] bool is_final(double parent_error, const Shape& shape) const;
    [[nodiscard]] double position(double point) const;
    [[nodiscard]] Overlap overlap(double point) const;
  };

  void fill(Panel& panel, const Function& function, const expectation::SmoothedPass& pass) const;
  /// Whether the error of a panel that follows `panels_` is lost in every integral that is wanted.
  [[nodiscard]] bool is_negligible(const Panel& panel, double tolerance) const;
  [[nodiscard]] double factor(const Panel& panel, double point) const;
  [[nodiscard]] Rough on(const Panel& panel, double point) const;
  /// From q = 0, within the panel there.
  [[nodiscard]] static Rough rise_on(const Panel& panel, double q);
  [[nodiscard]] Rough integral_on(const Panel& panel, double low, double high) const;

  Shape shape_;
  std::optional<Rough> start_;
  std::vector<Panel> panels_;  ///< By rising overlap.
  std::vector<Rough> integrals_;
};

}  // namespace gegen::theory
