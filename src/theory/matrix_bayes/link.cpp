#include "theory/matrix_bayes/link.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/symmetry.hpp"
#include "calculus/algebra.hpp"
#include "calculus/derivative.hpp"
#include "calculus/shell.hpp"
#include "gegen/errors.hpp"
#include "numeric/sobol.hpp"
#include "theory/groups/orthogonal/knowledge.hpp"
#include "theory/groups/orthogonal/orthogonal.hpp"
#include "theory/groups/orthogonal/stage.hpp"

namespace gegen::theory::matrix_bayes {
namespace {

using syntax::Op;

/// Whether negating these indices is proved to negate the label, which tells a learner as much.
bool negates_label(const model::Model& model, const std::vector<int>& signs) {
  std::vector<syntax::Expr> images;
  for (int j = 0; j < std::ssize(signs); ++j)
    images.push_back(signs[j] < 0 ? -syntax::index(j) : syntax::index(j));
  return std::ranges::all_of(model.components, [&](const model::Component& component) {
    const auto keeps = [&](const syntax::Expr& f) {
      return calculus::is_zero(with_indices(f, images) - f);
    };
    return !component.outer && channel::of(component).shape().is_symmetric &&
           calculus::is_zero(with_indices(component.location, images) + component.location) &&
           keeps(component.scale) && keeps(component.weight);
  });
}

/// The signed permutations of some orthonormal axes that keep a model which is written in them, and
/// the reflections that negate its label.
std::vector<Dense> rotations_keeping(const model::Model& model,
                                     const calculus::ExactSymbols& constants, const Dense& axes) {
  const long size = axes.cols();
  View view{model, {}, constants};
  for (long j = 0; j < size; ++j) view.lines.push_back(numeric::unit_vector(size, j));
  std::vector<Dense> rotations;
  for (const auto& [image, sign] : symmetries_of(view, {}).generators) {
    Dense permutation(size, size);
    for (long j = 0; j < size; ++j) permutation(image[j], j) = sign[j];
    rotations.push_back(congruent(axes, permutation));
  }
  for (long j = 0; j < size; ++j) {
    std::vector<int> signs(size, 1);
    Dense reflection = Dense::identity(size);
    reflection(j, j) = signs[j] = -1;
    if (negates_label(model, signs)) rotations.push_back(congruent(axes, reflection));
  }
  return rotations;
}

/// The null space of Σ (1 − ρ)ᵀ(1 − ρ), where ρ is the action of a rotation on symmetric matrices.
std::vector<Dense> invariants_of(const std::vector<Dense>& rotations, long size) {
  std::vector<Dense> units;
  for (long i = 0; i < size; ++i)
    for (long j = 0; j <= i; ++j) {
      Dense& unit = units.emplace_back(size, size);
      unit(i, j) = unit(j, i) = i == j ? 1 : std::sqrt(0.5);
    }
  const long count = std::ssize(units);
  Dense misfit(count, count);
  for (const Dense& rotation : rotations) {
    Dense change(count, count);
    for (long b = 0; b < count; ++b) {
      const Dense moved = units[b] - congruent(rotation, units[b]);
      for (long a = 0; a < count; ++a) change(a, b) = inner_product(units[a], moved);
    }
    misfit += change.transposed() * change;
  }
  const Dense kept = range_above(misfit * -1, -1e-9);
  std::vector<Dense> invariants;
  invariants.reserve(count);
  // The images of the units keep their exact zeros, which eigenvectors would mix.
  for (long b = 1; b <= count; ++b)
    invariants.push_back(combined(units, projector(kept).first_columns(b).last_columns(1), size));
  return orthonormal_span(invariants);
}

/// Labels are tied and sorted in double, which would lose a term so much smaller than another.
void require_comparable_constants(const calculus::Program& program) {
  constexpr double widest_ratio = 1e9;
  for (const auto& step : program.steps())
    if (step.op == Op::number && !step.constant.is_zero() &&
        std::abs(step.constant.log2_magnitude()) > std::log2(widest_ratio))
      throw NotReached(
          "the matrix state evolution works in double precision, and takes no constant below 1e-9 "
          "or above 1e9");
}

/// Far points need fewer digits, and so a rate there counts for less.
void measure_rates(const calculus::Program& program, Link& link) {
  constexpr std::size_t points = 256;
  constexpr double step = 1e-7;
  constexpr double farthest_square = 32;
  const long indices = link.basis.rows();
  numeric::Sobol cube(indices, points);
  std::mt19937_64 generator(1);
  cube.scramble(generator);
  calculus::Evaluator<double> here(program);
  std::vector<calculus::Evaluator<double>> moved(indices, here);
  const auto slope = [&](std::size_t place) {
    double length = 0;
    for (const auto& other : moved) length = std::hypot(length, other.at(place) - here.at(place));
    return length / step;
  };
  std::vector<double> g(indices);
  for (std::size_t i = 0; i < points; ++i) {
    double square = 0;
    for (long j = 0; j < indices; ++j) {
      g[j] = 1.6 * channel::normal_quantile(cube(i, j));
      square += g[j] * g[j];
    }
    if (square >= farthest_square) continue;
    const double share = std::sqrt(1 - square / farthest_square);
    here.run([&](long j) { return g[j]; });
    for (long k = 0; k < indices; ++k) moved[k].run([&](long j) { return g[j] + step * (j == k); });
    for (const auto& operation : program.steps())
      if (operation.op == Op::exp || (operation.op >= Op::sin && operation.op <= Op::normal_cdf))
        link.bend_rate = std::fmax(link.bend_rate, share * slope(operation.left));
    for (std::size_t c = 0; c < link.model.components.size(); ++c) {
      const channel::Support support = channel::of(link.model.components[c]).support();
      if (support != channel::Support::line && support != channel::Support::counts) continue;
      const double width = support == channel::Support::line ? std::abs(here.output(3 * c + 2))
                                                             : std::sqrt(here.output(3 * c + 1));
      const double move = slope(program.output(3 * c + 1)) + 2 * slope(program.output(3 * c + 2));
      link.noise_rate = std::fmax(link.noise_rate, share * move / width);
    }
  }
}

/// Whether the label is a one-to-one function of a sum with noise.
bool renames_noisy_label(const model::Model& model) {
  const syntax::Expr& outer = model.components[0].outer;
  return model.components.size() == 1 && outer &&
         calculus::without_shell(outer)->op == syntax::Op::index;
}

}  // namespace

Link::Link(const model::Model& typed, bool may_turn)
    : model(typed.has_outer() ? analysis::with_two_valued_laws(typed) : typed) {
  const long indices = model.indices;
  const Stage stage = first_stage({typed});
  if (const syntax::Expr& part = stage.problem().varies_by_rounding)
    throw NotReached("only rounding was seen to change " + to_string(part, true));
  const Frame& frame = stage.problem().frame;
  const Dense axes = unit_columns(frame.axes, indices);
  basis =
      stage.hidden() == indices ? Dense::identity(indices) : axes * stage.knowledge().split.hidden;
  if (size() == 0) return;
  const Dense& hidden = stage.knowledge().split.hidden;
  const auto is_axis = [](const Dense& column) {
    return std::ranges::count(column.all(), 0.0) + 1 == column.rows();
  };
  if (size() == 1 && is_axis(hidden) && (may_turn || is_axis(basis))) {
    std::vector<syntax::Expr> coordinates;
    for (const double entry : hidden.all())
      coordinates.push_back(entry == 0 ? syntax::number(0) : syntax::index());
    of_one_form = mapped(with_numbers(frame.model, frame.constants),
                         [&](const syntax::Expr& part) { return with_indices(part, coordinates); });
    of_one_form->indices = 1;
  }

  is_relabelled = renames_noisy_label(model);
  if (is_relabelled) model.components[0].outer = nullptr;
  symmetries = rotations_keeping(is_relabelled ? model : typed, {}, Dense::identity(indices));
  model::Model in_frame = frame.model;
  if (is_relabelled) in_frame.components[0].outer = nullptr;
  if (may_turn)
    for (const Dense& more : rotations_keeping(in_frame, frame.constants, axes))
      symmetries.push_back(more);
  for (Dense& rotation : symmetries) rotation = congruent(basis.transposed(), rotation);
  std::erase_if(symmetries, [&](const Dense& rotation) {
    return (projector(rotation) - Dense::identity(size())).norm() > 1e-12;
  });
  invariants = invariants_of(symmetries, size());

  const calculus::Program program(model.expressions(), {});
  require_comparable_constants(program);
  const Pieces pieces = pieces_of(program, indices);
  walls = pieces.walls;
  if (walls) walls = walls_in(basis);
  for (std::size_t c = 0; c < model.components.size(); ++c) {
    const auto steps = [&](std::size_t k) { return pieces.is_stepped[program.output(3 * c + k)]; };
    has_steps.push_back(steps(1) && steps(2));
    is_stepped &= has_steps.back() && steps(0);
  }
  measure_rates(program, *this);
}

bool Link::varies_without_noise() const {
  return model.components.size() == 1 && model.components[0].law == model::Law::noise_free &&
         !model.has_outer() && !is_stepped;
}

std::vector<Wall> Link::walls_in(const Dense& axes, std::span<const double> centre) const {
  std::vector<Wall> turned;
  for (const Wall& wall : walls.value()) {
    Wall image{std::vector<double>(axes.cols()), wall.offset};
    for (long i = 0; i < axes.rows(); ++i) {
      if (!centre.empty()) image.offset += wall.normal[i] * centre[i];
      for (long j = 0; j < axes.cols(); ++j) image.normal[j] += wall.normal[i] * axes(i, j);
    }
    add_wall(std::move(image), turned);
  }
  return turned;
}

PointValues::PointValues(const Link& link, const std::vector<syntax::Expr>& outputs)
    : basis_(link.basis),
      outputs_(std::ssize(outputs)),
      evaluate_(calculus::Program(outputs, {})),
      indices_(basis_.rows()) {}

Dense PointValues::operator()(const Dense& points) {
  constexpr long block = numeric::block_size;
  Dense values(points.rows(), outputs_);
  for (long first = 0; first < points.rows(); first += block) {
    const long count = std::min(block, points.rows() - first);
    for (long i = 0; i < basis_.rows(); ++i) {
      indices_[i].fill(0);
      for (long j = 0; j < basis_.cols(); ++j)
        if (const double share = basis_(i, j); share != 0)
          for (long l = 0; l < count; ++l) indices_[i][l] += share * points(first + l, j);
    }
    evaluate_.run(indices_, indices_[0]);
    for (long k = 0; k < outputs_; ++k)
      std::copy_n(evaluate_.output(k).begin(), count, &values(first, k));
  }
  if (!std::ranges::all_of(values.all(), [](double value) { return std::isfinite(value); }))
    throw NotReached("the model is undefined, or too large for double precision, at some input");
  return values;
}

Laws PointValues::laws(const Dense& points) {
  const Dense values = (*this)(points);
  const auto column = [&](long k) {
    return std::vector<double>(values.col(k).begin(), values.col(k).end());
  };
  Laws all;
  for (long k = 0; k < outputs_; k += 3) {
    all.push_back({column(k + 1), column(k + 2), column(k), {}});
    for (double& scale : all.back().scale) scale = std::abs(scale);
  }
  return all;
}

std::vector<syntax::Expr> with_gradient(const Link& link) {
  std::vector outputs{link.model.components[0].location};
  for (int j = 0; j < link.model.indices; ++j)
    outputs.push_back(calculus::derivative(outputs[0], j));
  return outputs;
}

}  // namespace gegen::theory::matrix_bayes
