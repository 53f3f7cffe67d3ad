#pragma once

#include <optional>
#include <string>

#include "verify/comparison.hpp"

namespace gegen::verify {

/// A claim, with what was simulated of it and how the runs compare.
struct Hearing {
  Claim claim;
  Reference reference;
  Comparison comparison;
  std::vector<Reference> other_forms = {};  ///< Of the same method, where they were tried.
  std::optional<Comparison> as_named = {};  ///< If another form has taken the place of the user's.
};

/// A claim other than the user's gets this share of the work.
inline constexpr double share_of_a_suspect = 0.3;

/// Fresh data, for a share of the work.
[[nodiscard]] Outlay part_of(Outlay outlay, double share);

/// Simulates more where the first runs leave a doubt, and more are cheap.
[[nodiscard]] Hearing hear(const Sample& sample, const Claim& claim, const Outlay& outlay);
/// In one go. Nothing if there is no such experiment.
[[nodiscard]] std::optional<Hearing> try_to_hear(const Sample& sample, const Claim& claim,
                                                 const Outlay& outlay);

/// A claim does not fit by being tested at few of the points.
[[nodiscard]] bool fits_file(const std::optional<Hearing>& hearing);

/// If the runs do not fit as they are, but fit another form of the same method, this takes that
/// form and returns its words.
[[nodiscard]] std::string take_same_method(const Sample& sample, const Outlay& outlay,
                                           Hearing& hearing);

}  // namespace gegen::verify
