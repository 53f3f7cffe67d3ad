#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gegen/context.hpp"
#include "gegen/result.hpp"

namespace gegen {

/// One field of a command. Its flag, Python keyword, table-spec key and help come from here.
struct Option {
  enum class Kind { value, flag, positional };
  /// What its value is. All but `text` may use the parameters of --set, and a list of those from
  /// `formula` on makes a sweep.
  enum class Takes {
    text,       ///< The command reads it as it stands.
    model,      ///< One formula.
    vector,     ///< One vector, whose entries are formulas.
    formula,    ///< A formula, or one of `words`.
    name,       ///< A name, and after a colon what the command reads as it stands.
    input_law,  ///< A name, and after a colon a formula.
    constant,   ///< A number that the command reads exactly, as a formula.
    real,       ///< A number that it reads as a double.
    whole,      ///< A whole number.
  };
  std::string name;  ///< "max-degree": --max-degree, and max_degree in Python.
  std::string help = {};
  Kind kind = Kind::value;
  char letter = 0;            ///< 'd' gives -d, and the keyword d.
  std::string fallback = {};  ///< The default, as it would be typed; empty for none.
  bool required = false;
  std::string called = {};  ///< The word for it in messages, if not its name.
  Takes takes = Takes::text;
  std::vector<std::string> words = {};  ///< Values that are no formulas, such as "optimal".
};

/// What the user typed, by option name or letter. A flag is "true" or "false".
using Arguments = std::map<std::string, std::string>;
/// The same in the order typed, which is that of a sweep. Only "set" may occur twice.
using OrderedArguments = std::vector<std::pair<std::string, std::string>>;

/// A command's arguments, with typed access. Each getter throws InputError naming the option.
class Request {
 public:
  /// Throws InputError for an unknown or missing option.
  Request(std::vector<Option> options, const Arguments& arguments);

  /// Whether the user gave it, as opposed to its default.
  [[nodiscard]] bool given(const std::string& name) const;
  /// Whether the user gave it, and not as its default is written.
  [[nodiscard]] bool differs_from_default(const std::string& name) const;
  /// Whether it was given or has a default.
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] bool flag(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name) const;
  /// One of `choices`.
  [[nodiscard]] std::string choice(const std::string& name,
                                   const std::vector<std::string>& choices) const;
  /// Accepts 1000, 1000.0, 1e3, 10^3 and 1_000.
  [[nodiscard]] std::int64_t integer(const std::string& name, std::int64_t least,
                                     std::int64_t most) const;
  /// Accepts decimals and fractions, in the closed range.
  [[nodiscard]] double real(const std::string& name, double least, double most) const;
  /// Lists and ranges: "100,1000", "1..8", "0:100:25" (a step), "10:1e4:x10" (a factor).
  [[nodiscard]] std::vector<std::int64_t> integers(const std::string& name, std::int64_t least,
                                                   std::int64_t most) const;
  [[nodiscard]] std::vector<double> reals(const std::string& name, double least, double most) const;

 private:
  [[nodiscard]] const Option& option(const std::string& name) const;
  [[noreturn]] void refuse(const std::string& name, const std::string& expected) const;

  std::vector<Option> options_;
  Arguments given_;
};

struct Command {
  std::string name;  ///< "predict", or two words: "basis hermite".
  std::string summary;
  std::string example;  ///< The arguments of a typical call.
  std::vector<Option> options;
  std::function<Result(const Request&)> run;
  bool uses_all_cores = false;  ///< If so, the rows of a sweep take turns.
};

/// Every command, in the order of the help.
[[nodiscard]] const std::vector<Command>& commands();

/// Throws InputError, with the nearest name, if there is no such command.
[[nodiscard]] const Command& find_command(std::string_view name);

/// Runs a command: run("predict", {{"model", "tanh(g)"}, {"d", "1000"}}).
/// Every command also takes "timeout", in seconds, and "explain". Throws the errors of
/// gegen/errors.hpp.
///
/// {"set", "sigma=0:2:0.1, b=1/3"} gives the parameters of its formulas. A list or a range, there
/// or where an option takes one value, makes a sweep: `data` then has `sweep`, with one entry a
/// combination. The key that sorts last varies fastest. A row that fails has a `problem`, and sets
/// the status.
[[nodiscard]] Result run(std::string_view command, const Arguments& arguments);
[[nodiscard]] Result run(std::string_view command, const Arguments& arguments,
                         const Context& context);
/// As run(), but what is named last varies fastest.
[[nodiscard]] Result run_in_order(std::string_view command, const OrderedArguments& arguments,
                                  const Context& context = {});

[[nodiscard]] std::string_view version();

}  // namespace gegen
