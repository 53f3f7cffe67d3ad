#pragma once

#include "gegen/exponents.hpp"
#include "gegen/predict.hpp"
#include "gegen/spectrum.hpp"
#include "gegen/transform.hpp"

namespace gegen::present {

[[nodiscard]] Result present(const SpectrumRequest& request, const SpectrumResult& answer);
[[nodiscard]] Result present(const PredictRequest& request, const PredictResult& answer);
[[nodiscard]] Result present(const ExponentsRequest& request, const ExponentsResult& answer);
[[nodiscard]] Result present(const TransformRequest& request, const TransformResult& answer);

void plot_spectrum(const SpectrumResult& answer, const std::string& title, Result& result);

/// Sets `degrees` in the data, and the CSV table. Returns the table to show. With
/// `few_digits` it is rounded to them, and leaves out the rows of proved zeros.
[[nodiscard]] Table present_degrees(const SpectrumResult& answer, int digits,
                                    std::optional<int> few_digits, Result& result);

/// Sets NAME_exponent, and its grade and reason under NAME_exponent_proof. Returns it in words.
std::string present_exponent(const std::string& name, const LinkExponent& exponent, Result& result);

/// The claim, and under it a line for each degree.
[[nodiscard]] std::string proof_lines(const std::string& claim, const LinkExponent& exponent);

}  // namespace gegen::present
