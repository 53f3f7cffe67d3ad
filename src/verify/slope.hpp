#pragma once

#include "algorithms/algorithm.hpp"
#include "verify/check.hpp"

namespace gegen::verify {

/// The theory's samples in the dimension d, up to a factor that is free of d: those of the
/// algorithm's law, with the signal at this d. Throws InputError if there is no signal.
[[nodiscard]] double samples_by_law(const model::Model& model, const algorithms::Settings& settings,
                                    const algorithms::SampleLaw& law, double d);

/// The slope of log m against log d, beside that of samples_by_law() over the same dimensions,
/// which increase. The allowance is for the terms of lower order that the law leaves out. The rival
/// is half an order away, from that slope or from its limit, whichever is nearer to the measured
/// one.
[[nodiscard]] Check slope_check(const model::Model& model, const algorithms::Settings& settings,
                                const std::vector<double>& dimensions,
                                const std::vector<sim::Estimate>& samples);

}  // namespace gegen::verify
