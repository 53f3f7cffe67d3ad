#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command/sweep/lists.hpp"
#include "gegen/command.hpp"

namespace gegen::command {

/// The name that `command` has for an option typed as d, max_degree or max-degree.
[[nodiscard]] std::optional<std::string> option_named(const Command& command, std::string key);

/// Whether a formula among these arguments, which go by their full names, has this parameter.
[[nodiscard]] bool uses_parameter(const Command& command, const Arguments& arguments,
                                  const std::string& name);

/// Every combination of the values that were typed for a command's options and parameters.
class Grid {
 public:
  struct Axis {
    std::string name;
    const Option* option;  ///< Null for a parameter.
    List list;

    /// Its key in `at`, as in the command's own JSON: "d", "boost_degree", "sigma".
    [[nodiscard]] std::string key() const;
  };

  /// Throws InputError for an unknown option, a bad list, too many rows, and a parameter that is
  /// given twice or that no formula uses.
  Grid(const Command& command, const OrderedArguments& arguments);

  [[nodiscard]] const Command& command() const { return command_; }
  /// In the order typed, with those that have a single value.
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] bool is_sweep() const;
  [[nodiscard]] std::size_t size() const { return size_; }

  /// The place in its list of each axis. The last varies fastest.
  [[nodiscard]] std::vector<std::size_t> places_of(std::size_t row) const;
  /// One value for each option, with the parameters written into the formulas.
  [[nodiscard]] Arguments arguments_of(std::size_t row) const;

 private:
  void add_parameters(const std::string& assignments);
  void require_used(const std::string& parameter) const;

  const Command& command_;
  std::vector<Axis> axes_;
  std::size_t size_ = 1;
};

}  // namespace gegen::command
