#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "theory/groups/finite/irreducibles.hpp"

namespace gegen::theory::finite {

using numeric::Ball;

SiteCharacters::SiteCharacters(const Sites& sites, const Orbit& elements, CharacterTable table,
                               long precision)
    : table_(std::move(table)),
      precision_(precision),
      sites_(sites.size()),
      site_of_(elements.carried_in(sites.orbit, 0)) {
  for (std::size_t s = 0; s < elements.generators(); ++s)
    columns_of_generators_.push_back(table_.column_of(elements.image(s, 0)));
}

template <class Number>
std::vector<Number> SiteCharacters::column_means(const std::vector<Number>& function) const {
  std::vector<Number> means(table_.rows().size());
  for (std::size_t g = 0; g < site_of_.size(); ++g)
    means[table_.column_of(g)] += function[site_of_[g]];
  for (Number& mean : means) mean /= std::ssize(site_of_);
  return means;
}

double SiteCharacters::rough_sum(std::size_t entry, const std::vector<double>& means) const {
  const auto character = table_.rough(entry + 1);
  double sum = 0;
  for (std::size_t s = 0; s < means.size(); ++s) sum += means[s] * character[s];
  return sum;
}

/// tr Γ = n E[K χ], and ‖Γ‖_F² = n² E[(A K) χ].
IrreducibleList SiteCharacters::irreducibles(const std::vector<Ball>& kernel,
                                             const std::vector<Ball>& convolved, int digits) const {
  const std::vector<Ball> first = column_means(kernel);
  const std::vector<Ball> second = column_means(convolved);
  std::vector<double> rough;
  double size = 0;   // The mean square of the class function behind `second`,
  double doubt = 0;  // and that of its error.
  for (std::size_t s = 0; s < second.size(); ++s) {
    rough.push_back(second[s].to_double());
    size += rough[s] * rough[s] / table_.share(s);
    doubt += std::pow(second[s].radius().to_double(), 2) / table_.share(s);
  }
  IrreducibleList list;
  std::vector<double> errors;
  for (std::size_t entry = 0; entry + 1 < rough.size(); ++entry) {
    const CharacterTable::Row& row = table_.rows()[entry + 1];
    const auto n = static_cast<double>(row.dimension);
    const double square = std::max(n * rough_sum(entry, rough), 0.0);
    const double error = 2 * n * (row.error * std::sqrt(size) + std::sqrt(doubt));
    list.strengths[0].push_back(std::sqrt(square));
    errors.push_back(error / std::sqrt(std::max(square, error)));
  }
  list.error = [errors](std::size_t entry) { return errors[entry]; };
  list.enclosed = [this, first, second, digits](std::size_t entry, Budget& budget) {
    const CharacterTable::Row& row = table_.rows()[entry + 1];
    const std::vector<Ball> character = table_.exact(entry + 1, precision_, budget);
    Ball trace;
    Ball square;
    for (std::size_t s = 0; s < character.size(); ++s)
      trace.add_product(first[s], character[s]), square.add_product(second[s], character[s]);
    trace *= row.dimension;
    square *= row.dimension * row.dimension;
    std::vector<std::string> values;
    for (const std::size_t s : columns_of_generators_)
      values.push_back(
          character[s].contains_zero() ? "0" : fmt::format("{:.4g}", character[s].to_double()));
    const std::string name = (row.is_pair ? "Re χ = " : "χ = ") + join(values, ", ");
    const GammaNorms norms = square.is_positive() && trace.is_positive()
                                 ? GammaNorms{Enclosure{trace}, Enclosure{sqrt(square)},
                                              Enclosure{hull(square / trace, sqrt(square))}}
                                 : GammaNorms::all(Enclosure{plus_or_minus(trace)});
    return Irreducible{0, row.dimension, norms, digits, name, row.is_pair};
  };
  return list;
}

std::vector<Ball> SiteCharacters::projection(std::size_t entry, Budget& budget) const {
  const std::vector<Ball> character = table_.exact(entry + 1, precision_, budget);
  std::vector<Ball> sums(sites_);
  for (std::size_t g = 0; g < site_of_.size(); ++g)
    sums[site_of_[g]] += character[table_.column_of(g)];
  return sums;
}

std::size_t SiteCharacters::entry_of(const std::vector<double>& function) const {
  const std::vector<double> means = column_means(function);
  std::vector<double> parts;
  for (std::size_t entry = 0; entry + 1 < means.size(); ++entry)
    parts.push_back(std::abs(rough_sum(entry, means)));
  return std::ranges::max_element(parts) - parts.begin();
}

}  // namespace gegen::theory::finite
