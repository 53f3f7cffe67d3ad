#pragma once

#include "gegen/deepsets.hpp"
#include "theory/deepsets/flow.hpp"
#include "theory/deepsets/setup.hpp"

/// What the DeepSets functions share. Each throws InputError for a field outside its range.
namespace gegen::api {

/// Notes if it is cut off.
[[nodiscard]] theory::DeepSetsLink checked_deepsets_link(const std::string& text, int digits,
                                                         Answer& answer);
[[nodiscard]] theory::DeepSetsSetup checked_deepsets_setup(const DeepSetsSpec& spec, int n);

[[nodiscard]] numeric::Exact exact_constant(const std::string& text);
/// Constants such as "0.8*i", of the field `name`.
[[nodiscard]] std::vector<numeric::Exact> exact_complex_list(const std::vector<std::string>& items,
                                                             const std::string& name);

[[nodiscard]] DeepSetsState deepsets_state(const theory::FlowPoint& point, int digits);

}  // namespace gegen::api
