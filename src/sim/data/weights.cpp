#include "sim/data/weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/control.hpp"
#include "gegen/errors.hpp"

namespace gegen::sim {
namespace {

constexpr std::size_t pilot_size = 1U << 15U;
constexpr std::size_t label_cells = 256;
constexpr std::size_t norm_cells = 8;
constexpr std::size_t least_repeats = 8;
constexpr std::size_t test_size = 24;

/// Even quantiles, and ranks that close in on each end by the factor `approach`. A value that
/// repeats is an atom, and is fenced in by its neighbours.
std::vector<double> nodes_of(std::vector<double> sample, std::size_t cells, std::size_t approach) {
  std::ranges::sort(sample);
  const std::size_t last = sample.size() - 1;
  std::vector<double> nodes{sample.front(), sample.back()};
  for (std::size_t i = 1; i < cells; ++i) nodes.push_back(sample[i * last / cells]);
  for (std::size_t rank = last / cells / approach; rank > 0; rank /= approach) {
    nodes.insert(nodes.end(), {sample[rank], sample[last - rank]});
  }
  for (std::size_t first = 0, end = 1; end <= sample.size(); ++end) {
    if (end <= last && sample[end] == sample[first]) continue;
    if (end - first >= least_repeats) {
      nodes.insert(nodes.end(),
                   {sample[first > 0 ? first - 1 : 0], sample[first], sample[std::min(end, last)]});
    }
    first = end;
  }
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

/// x = nodes[below] + fraction * (nodes[above] - nodes[below]), clamped to the ends.
struct Place {
  std::size_t below = 0;
  std::size_t above = 0;
  double fraction = 0;

  Place(const std::vector<double>& nodes, double x) {
    // Bisection without branches, which random labels would defeat.
    for (std::size_t size = nodes.size(); size > 1; size -= size / 2) {
      below += nodes[below + size / 2] <= x ? size / 2 : 0;
    }
    above = std::min(below + 1, nodes.size() - 1);
    if (above > below) fraction = std::max(0.0, (x - nodes[below]) / (nodes[above] - nodes[below]));
  }
};

class Table {
 public:
  Table(const Draws& pilot, const LabelFunction& function)
      : labels_(nodes_of(pilot.y, label_cells, 2)), norms_(nodes_of(pilot.r, norm_cells, 4)) {
    for (const double r : norms_) {
      checkpoint();
      rows_.push_back(function(r, labels_));
    }
    // A label that cannot occur at one norm takes its value from the next where it can.
    const auto fill = [&](std::size_t to, std::size_t from) {
      std::ranges::transform(
          rows_[to], rows_[from], rows_[to].begin(),
          [](double own, double other) { return std::isnan(own) ? other : own; });
    };
    for (std::size_t k = rows_.size() - 1; k > 0; --k) fill(k - 1, k);
    for (std::size_t k = 1; k < rows_.size(); ++k) fill(k, k - 1);
    for (auto& row : rows_)
      std::ranges::replace_if(
          row, [](double x) { return std::isnan(x); }, 0.0);
  }

  [[nodiscard]] double at(double y, double r) const {
    const Place label(labels_, y);
    const Place norm(norms_, r);
    const auto along = [&](const std::vector<double>& row) {
      return row[label.below] + label.fraction * (row[label.above] - row[label.below]);
    };
    const double low = along(rows_[norm.below]);
    return low + norm.fraction * (along(rows_[norm.above]) - low);
  }

 private:
  std::vector<double> labels_;
  std::vector<double> norms_;
  std::vector<std::vector<double>> rows_;
};

double value_at(const LabelFunction& function, double y, double r) {
  checkpoint();
  const double value = function(r, {y})[0];
  return std::isnan(value) ? 0 : value;
}

}  // namespace

Weights formula_weights(const std::function<Term(const Term&, const Term&)>& transform) {
  const std::vector<Term> in = Term::inputs(2);
  return [formula = Circuit(2, {transform(in[0], in[1])})](auto y, auto r, std::span<double> out) {
    formula.evaluate({y.data(), r.data()}, {out.data()}, out.size());
    if (const auto bad = first_not_finite(out))
      throw InputError(fmt::format("the transform is not finite at y = {:.6g}", y[*bad]));
  };
}

Weights composed(Weights inner, const std::function<Term(const Term&, const Term&)>& outer) {
  return [inner = std::move(inner), last = formula_weights(outer)](auto y, auto r,
                                                                   std::span<double> out) {
    inner(y, r, out);
    last(out, r, out);
  };
}

Weights tabulated_weights(const Sampler& sampler, const LabelFunction& function) {
  Draws pilot;
  Stream stream(0, 0);
  sampler.draw_as_seen(stream, pilot_size, pilot);
  const auto table = std::make_shared<const Table>(pilot, function);

  double square = 0;
  for (std::size_t i = 0; i < pilot_size; ++i)
    square += std::pow(table->at(pilot.y[i], pilot.r[i]), 2) / pilot_size;
  double miss = 0;
  for (std::size_t i = 0; i < test_size; ++i) {
    miss += std::pow(table->at(pilot.y[i], pilot.r[i]) - value_at(function, pilot.y[i], pilot.r[i]),
                     2) /
            test_size;
  }
  // Below 1e-16 the function is rounding error itself.
  const bool close = miss <= 0.01 * square + 1e-16;
  return [table, function, close](auto y, auto r, std::span<double> out) {
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = close ? table->at(y[i], r[i]) : value_at(function, y[i], r[i]);
  };
}

}  // namespace gegen::sim
