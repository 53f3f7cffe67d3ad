#pragma once

#include <optional>

#include "expectation/layout/layout.hpp"
#include "expectation/problem/tuning.hpp"
#include "numeric/real.hpp"

namespace gegen::expectation {

/// The outputs of a segment. Where their terms cancel, double takes them from Triple: that is far
/// cheaper than a whole quadrature in Triple. The segment must outlive it.
template <class Real>
class SegmentEvaluator {
 public:
  explicit SegmentEvaluator(const Segment& segment) : segment_(&segment), plain_(segment.program) {}

  [[nodiscard]] bool borrows() const { return numeric::is_double<Real> && segment_->cancels; }
  /// The nanoseconds of one operation.
  [[nodiscard]] double operation_cost() const {
    return borrows() ? numeric::operation_cost<numeric::Triple>() : numeric::operation_cost<Real>();
  }

  /// Returns the location.
  Real operator()(const Real& g) {
    if constexpr (numeric::is_double<Real>)
      if (borrows()) return static_cast<double>(in_triple(g));
    return plain_(g);
  }
  [[nodiscard]] Real output(Segment::Output k) const {
    return borrows() && precise_ ? Real(static_cast<double>(precise_->output(k)))
                                 : plain_.output(k);
  }

  const numeric::Triple& in_triple(const numeric::Triple& g) {
    if (!precise_)
      precise_.emplace(
          calculus::Program(segment_->piece.formulas,
                            {numeric::Triple::bits + tuning::guard_bits, segment_->radius}));
    return (*precise_)(g);
  }

 private:
  const Segment* segment_;
  calculus::Evaluator<Real> plain_;
  std::optional<calculus::Evaluator<numeric::Triple>> precise_;
};

}  // namespace gegen::expectation
