#pragma once

// What the name of a column says of its role.

#include "verify/reader/cells.hpp"
#include "verify/reader/run_file.hpp"

namespace gegen::verify::reader {

/// How surely a name means a role, best first.
enum class Fit {
  exact,    ///< The role's own name.
  synonym,  ///< "dim" for d.
  likely,   ///< "n" for m, which may also be a width or a dimension.
  weak,     ///< "steps" for m, or "count" for runs.
};

struct Meaning {
  std::string role;
  Fit fit = Fit::exact;
};

/// The roles of a single run's result: "overlap" and "overlap2", or "mse", or "statistic".
[[nodiscard]] Cells quantities_of(Measured measured);

/// All that --columns may name.
[[nodiscard]] Cells roles_of(Measured measured);

/// Whether the role is a quantity or its mean.
[[nodiscard]] bool is_result(std::string_view role, Measured measured);

/// A bare "std" or "sem" has that role, as it names no quantity.
[[nodiscard]] std::optional<Meaning> meaning_of(std::string_view name, Measured measured);

/// The quantity in each of a family of columns, such as "overlap_*" or "seed*_mse".
[[nodiscard]] std::optional<std::string> quantity_of_runs(std::string_view pattern,
                                                          Measured measured);

/// How many of the dimension, the samples and the result are known from these names and from what
/// the user said.
[[nodiscard]] int essentials_among(const Cells& names, const Reading& reading);
inline constexpr int all_essentials = 3;

/// A seed, or the number of a trial.
[[nodiscard]] bool names_a_run(std::string_view name);
/// Nothing but that: "run_id" and "data_seed", and not "run_time".
[[nodiscard]] bool identifies_a_run(std::string_view name);
/// A seed, or an index, a timing, a remark, or an outcome of the run.
[[nodiscard]] bool names_no_setting(std::string_view name);
/// A method, or a parameter of one or of the model.
[[nodiscard]] bool names_a_setting(std::string_view name);
[[nodiscard]] bool names_a_rate(std::string_view name);

}  // namespace gegen::verify::reader
