#include "expectation/layout/weight_table.hpp"

#include <memory>

#include "expectation/problem/tuning.hpp"

namespace gegen::expectation {

/// Series of log w_0 and of w_ℓ/w_0 in |g|, which keep the relative accuracy far into the tails.
/// A cell is fitted, or else halved, only once it has been asked for a few times its nodes, so that
/// fitting never costs much more than it could have saved.
template <class Real>
class WeightTable {
 public:
  WeightTable(View<Real> view, Pass<Real>& pass)
      : view_(std::move(view)), pass_(pass), root_{0, static_cast<double>(view_.reach)} {}

  Matrix<Real> weights(std::span<const Real> g, std::span<const Real> factor) {
    // A fit costs one rule's nodes and may fail, so it waits until this many times that was asked.
    constexpr int fits_asked = 3;
    Matrix<Real> all(pass_.problem.degrees.size(), g.size());
    for (std::size_t first = 0, count = 0; first < g.size(); first += count) {
      Cell& cell = cell_of(g[first]);
      for (count = 1; first + count < g.size() && &cell_of(g[first + count]) == &cell;) ++count;
      if (!cell.series && (cell.asked += count) > fits_asked * pass_.inner.size()) fit(cell);
      const auto some = g.subspan(first, count);
      const Matrix<Real> part = cell.series ? from_series(cell, some, factor.subspan(first, count))
                                            : view_.weights(some, factor.subspan(first, count));
      for (std::size_t j = 0; j < all.rows(); ++j)
        std::ranges::copy(part.row(j), all.row(j).subspan(first).begin());
    }
    return all;
  }

 private:
  struct Cell {
    double low;
    double high;
    std::size_t asked = 0;
    std::optional<Matrix<Real>> series = {};
    std::vector<Cell> halves = {};
  };

  Cell& cell_of(const Real& g) {
    const double size = std::abs(static_cast<double>(g));
    Cell* cell = &root_;
    while (!cell->halves.empty()) cell = &cell->halves[size < cell->halves[0].high ? 0 : 1];
    return *cell;
  }

  void fit(Cell& cell) {
    using std::log;
    // Relative to |g|. A narrower cell that still fails holds a kink or an edge, and is not halved.
    constexpr double narrowest_cell = 1e-6;
    cell.asked = 0;
    const double middle = (cell.low + cell.high) / 2;
    // A series errs by the rounding of its largest value, and Q is far larger where g is rare.
    if (cell.high > 2 * cell.low + tuning::panel_units * static_cast<double>(view_.unit)) {
      cell.halves = {{cell.low, middle}, {middle, cell.high}};
      return;
    }
    const auto g = pass_.inner.place({cell.low, cell.high}).x;
    Matrix<Real> values = view_.weights(g, std::vector<Real>(g.size(), Real(1)));
    if (std::ranges::all_of(values.row(0), [](const Real& density) { return density > 0; })) {
      pass_.budget.spend(static_cast<double>(values.all().size() * (40 + g.size())) / 4 *
                         numeric::operation_cost<Real>());
      for (std::size_t i = 0; i < g.size(); ++i) {
        for (std::size_t j = 1; j < values.rows(); ++j) values(j, i) /= values(0, i);
        values(0, i) = log(values(0, i));
      }
      cell.series = pass_.expansion().fit(
          std::move(values), pass_.accuracy.absolute() / tuning::series_tolerance_divisor);
    }
    if (!cell.series && cell.high - cell.low > narrowest_cell * cell.high)
      cell.halves = {{cell.low, middle}, {middle, cell.high}};
  }

  Matrix<Real> from_series(const Cell& cell, std::span<const Real> g,
                           std::span<const Real> factor) {
    using std::abs;
    pass_.budget.spend(static_cast<double>(g.size() * (cell.series->all().size() + 40)) *
                       numeric::batch_cost<Real>());
    const Real stretch = 2 / (Real(cell.high) - cell.low);
    std::vector<Real> x;
    x.reserve(g.size());
    for (const Real& at : g) x.push_back((abs(at) - cell.low) * stretch - 1);
    Matrix<Real> rows = pass_.expansion().at(*cell.series, x);
    numeric::exponentiate(rows.row(0));
    for (std::size_t i = 0; i < g.size(); ++i) {
      rows(0, i) *= factor[i];
      for (std::size_t j = 1; j < rows.rows(); ++j)
        rows(j, i) *= g[i] < 0 && pass_.problem.degrees[j] % 2 != 0 ? -rows(0, i) : rows(0, i);
    }
    return rows;
  }

  View<Real> view_;
  Pass<Real>& pass_;
  Cell root_;
};

template <class Real>
View<Real> tabulated(View<Real> view, Pass<Real>& pass) {
  view.weights = [table = std::make_shared<WeightTable<Real>>(view, pass)](
                     std::span<const Real> g, std::span<const Real> factor) {
    return table->weights(g, factor);
  };
  return view;
}

template View<double> tabulated(View<double>, Pass<double>&);
template View<numeric::Triple> tabulated(View<numeric::Triple>, Pass<numeric::Triple>&);
template View<numeric::Wide> tabulated(View<numeric::Wide>, Pass<numeric::Wide>&);

}  // namespace gegen::expectation
