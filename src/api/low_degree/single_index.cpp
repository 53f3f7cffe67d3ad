#include "api/low_degree/single_index.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/validate.hpp"
#include "calculus/algebra.hpp"
#include "core/limits.hpp"
#include "theory/low_degree/single_index_moments.hpp"

namespace gegen::api {
namespace {

void choose_group_and_null(const LowDegreeRequest& request, LowDegreeResult& result) {
  result.group = request.sparsity ? "signed-permutation" : "orthogonal";
  if (request.group && *request.group != result.group)
    throw InputError(fmt::format(
        "the group of a {} direction is {}, not {}; other groups act on --input hypercube",
        request.sparsity ? "sparse" : "dense", result.group, *request.group));
  result.null = request.null.value_or(request.sparsity ? "independent" : "average");
  if (request.sparsity && result.null == "average")
    throw InputError(
        "a sparse direction is tested against the independent null: leave out --null average, or "
        "leave out -k");
}

/// The model must be free of the symbol d.
theory::KernelSeries::Basis kernel_basis(const model::Model& model, const std::string& null) {
  using Basis = theory::KernelSeries::Basis;
  if (null == "average") return Basis::gegenbauer;
  if (model.norm_seen && analysis::has_limit(model)) return Basis::powers;
  // The two nulls are one if the norm is fixed or hidden, or has no say in the label.
  if (!model.norm_seen || model.input.kind == model::InputLaw::Kind::sphere ||
      std::ranges::all_of(model.expressions(), calculus::depends_on_cosine_only))
    return Basis::gegenbauer;
  throw InputError(
      "where the norm is seen, the independent null needs the sphere, or Gaussian input and a "
      "label free of r; hide the norm with --no-norm, or take the average null without -k");
}

void note_spectrum_tail(const theory::SingleIndexMoments& found, const LowDegreeRequest& request,
                        Answer& answer) {
  const auto& moments = found.kernel.moments;
  const auto open = std::ranges::find_if_not(moments, &theory::Bracketed::is_bounded);
  if (open == moments.end()) return;
  const std::string cause =
      open->is_infinite
          ? "Every χ² is infinite: the spectrum is proved to have an infinite sum, which is K at "
            "the rare event that two directions agree."
          : fmt::format(
                "E K^{} may be infinite, as no bound was found on the spectrum past degree {}{}. "
                "The bounds from one side rest on the degrees up to there.",
                open - moments.begin() + 1, found.last_degree,
                request.sparsity ? "" : " at so small a d");
  answer.notes.push_back(cause +
                         " --input-degree L gives finite values, for the tests of degree at most L "
                         "in each input.");
}

}  // namespace

theory::KernelMoments single_index_kernel(const model::Model& model,
                                          const LowDegreeRequest& request,
                                          const AskedAccuracy& asked, LowDegreeResult& result) {
  if (model.indices > 1)
    throw InputError(
        "lowdegree takes a model of one index g, or a model on the hypercube; for several "
        "directions, align and leap give the bounds up to constants");
  if (request.sparsity && (*request.sparsity < 1 || *request.sparsity > request.d))
    throw InputError(
        fmt::format("k must be from 1 to d = {}, not {}", request.d, *request.sparsity));
  if (request.input_degree)
    require_within("the input degree", *request.input_degree, 1, limits::spectrum_degree);
  choose_group_and_null(request, result);
  const model::Model fixed = analysis::at_dimension(model, request.d);
  theory::LowDegreeQuestion question{
      .model = fixed,
      .basis = kernel_basis(fixed, result.null),
      .law = request.sparsity ? theory::OverlapLaw::sparse_signs(request.d, *request.sparsity)
                              : theory::OverlapLaw::sphere(request.d),
      .degree = request.degree,
      .digits = asked.digits(),
      .input_degree = request.input_degree};
  if (request.samples) question.samples = static_cast<long>(*request.samples);
  Budget budget = asked.for_answer();
  theory::SingleIndexMoments found = single_index_moments(question, budget);
  if (found.last_degree > 0) result.spectrum_degree = found.last_degree;
  note_spectrum_tail(found, request, result);
  return std::move(found.kernel);
}

}  // namespace gegen::api
