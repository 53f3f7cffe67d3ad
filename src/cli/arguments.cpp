#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "cli/output_options.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "report/figure.hpp"

namespace gegen::cli {
namespace {

std::string overview(const std::string& group) {
  std::string text =
      "gegen: a calculator for the theory of learning hidden directions\n\n"
      "  gegen predict \"tanh(g) + 0.5*noise\" -d 1000\n\nCommands:\n";
  for (const auto& command : commands())
    if (command.name.starts_with(group))
      text += fmt::format("  {:<24}{}\n", command.name, command.summary);
  if (group.empty())
    text +=
        fmt::format("  {:<24}{}\n", "explore", "a page in the browser, with sliders for a model");
  return text + "\ngegen COMMAND --help lists a command's options.\n";
}

bool asks_for_help(const std::string& word) {
  return word == "--help" || word == "-h" || word == "help";
}

bool is_command(const std::string& name) {
  return std::ranges::find(commands(), name, &Command::name) != commands().end();
}

/// Whether a word such as -g^2 or -0.5 is a value: one dash, and not an option like -d or -d100.
bool is_negative_value(const std::string& word, const Command& command) {
  if (word.size() < 2 || word[0] != '-' || word[1] == '-' || word == "-h") return false;
  const bool known =
      std::ranges::find(command.options, word[1], &Option::letter) != command.options.end();
  if (word.size() == 2) return !known && word.find_first_of("gxz0123456789") == 1;
  return !known || word.find_first_not_of("0123456789.,:e_^x", 2) != std::string::npos ||
         word[2] == '^';
}

using Declared = std::map<const CLI::Option*, const Option*>;

Declared add_options(CLI::App& app, const Command& command) {
  Declared declared;
  for (const auto& option : command.options) {
    std::string names = option.letter == 0 ? "" : std::string{'-', option.letter, ','};
    names += (option.kind == Option::Kind::positional ? "" : "--") + option.name;
    const std::string help =
        option.help + (option.fallback.empty() ? "" : " (default " + option.fallback + ")");
    const auto ignore = [](const std::string& /*text*/) {};
    CLI::Option* added = option.kind == Option::Kind::flag
                             ? app.add_flag_callback(
                                   names, [] {}, help)
                             : app.add_option_function<std::string>(names, ignore, help)
                                   ->type_name(option.required ? "(required)" : "");
    if (option.name == "set") added->take_all();
    declared[added] = &option;
  }
  return declared;
}

OrderedArguments in_typed_order(const CLI::App& app, const Declared& declared) {
  OrderedArguments arguments;
  std::map<const CLI::Option*, std::size_t> seen;
  for (const CLI::Option* typed : app.parse_order()) {
    if (!declared.contains(typed)) continue;
    const Option& option = *declared.at(typed);
    const std::size_t earlier = seen[typed]++;
    if (option.kind != Option::Kind::flag) {
      arguments.emplace_back(option.name, trim(typed->results().at(earlier)));
    } else if (earlier == 0 && typed->as<bool>()) {
      arguments.emplace_back(option.name, "true");
    }
  }
  return arguments;
}

void read_output_options(const CLI::App& app, Invocation& invocation) {
  for (const auto& [flag, help, read] : output_options()) {
    const auto& typed = app.get_option(flag)->results();
    if (typed.empty()) continue;
    if (std::string_view(flag).starts_with("--plot-") && invocation.plot.empty())
      throw InputError(std::string(flag) + " needs --plot FILE");
    read(std::string(trim(typed[0])), invocation);
  }
  report::check_figure_options(invocation.figure);
}

}  // namespace

Invocation read_arguments(std::vector<std::string> words) {
  Invocation invocation;
  const auto reply = [&](std::string text) {
    invocation.reply = std::move(text);
    return invocation;
  };
  if (words.size() > 1 && words[0] == "help")
    words.erase(words.begin()), words.emplace_back("--help");
  if (words.empty() || asks_for_help(words[0])) return reply(overview(""));
  if (words[0] == "--version") return reply(fmt::format("gegen {}\n", version()));
  if (words[0] == "explore") {
    const std::string advice =
        "explore is in the Python package: run pip install '.[explore]' in gegen's source folder, "
        "and then python -m gegen explore";
    if (asks_for_help(words.back())) return reply(advice + "\n");
    throw InputError(advice);
  }
  const bool two_words = words.size() > 1 && is_command(words[0] + " " + words[1]);
  if (!two_words && !is_command(words[0]) && words.size() > 1 && asks_for_help(words[1]))
    return reply(overview(words[0]));
  const Command& command = find_command(two_words ? words[0] + " " + words[1] : words[0]);
  invocation.command = command.name;
  words.erase(words.begin(), words.begin() + (two_words ? 2 : 1));
  // A leading blank keeps CLI11 from reading such a value as an option.
  for (auto& word : words)
    if (is_negative_value(word, command)) word.insert(0, " ");

  CLI::App app(command.summary, "gegen " + command.name);
  app.footer("Example: gegen " + command.name + " " + command.example);
  app.allow_extras();
  const Declared declared = add_options(app, command);
  for (const OutputOption& option : output_options())
    app.add_option(option.flag)->description(option.help)->type_name("")->group("Output");
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return reply(app.help());
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  for (const auto& extra : app.remaining()) {
    if (extra == "--") continue;
    std::vector<std::string> flags;
    for (const OutputOption& option : output_options()) flags.emplace_back(option.flag);
    for (const auto& option : command.options) {
      if (option.kind == Option::Kind::positional) {
        if (extra == "--" + option.name)
          throw InputError(fmt::format("the {} is given without a flag, as in: gegen {} {}",
                                       option.name, command.name, command.example));
        continue;
      }
      flags.push_back("--" + option.name);
      if (option.letter != 0) flags.push_back({'-', option.letter});
    }
    throw InputError(extra.starts_with('-') ? "unknown option " + extra + suggestion(extra, flags)
                                            : "unexpected argument '" + extra +
                                                  "' (put a model with spaces in quotes)");
  }
  invocation.arguments = in_typed_order(app, declared);
  read_output_options(app, invocation);
  return invocation;
}

}  // namespace gegen::cli
