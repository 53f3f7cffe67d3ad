#include <algorithm>
#include <optional>
#include <utility>

#include "command/commands.hpp"
#include "command/sweep/grid.hpp"
#include "command/sweep/quotations.hpp"
#include "command/sweep/sweep.hpp"
#include "core/control.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "gegen/command.hpp"
#include "gegen/errors.hpp"
#include "present/model.hpp"
#include "present/plan.hpp"

namespace gegen {
namespace {

void add_shared_options(Command& command) {
  auto& options = command.options;
  if (std::ranges::count(options, Option::Takes::text, &Option::takes) < std::ssize(options))
    options.push_back({.name = "set",
                       .help = "NAME=VALUES, a parameter of the formulas. A list or a range gives "
                               "a row each, as in sigma=0:2:0.1"});
  command.uses_all_cores = std::ranges::count(options, "threads", &Option::name) > 0;
  if (!command.uses_all_cores)
    options.push_back(
        {.name = "threads",
         .help = "how many threads run a sweep's rows, or samples; 0 is one on each core",
         .fallback = "0"});
  options.push_back({.name = "timeout", .help = "stop after this many seconds, with status 3"});
  options.push_back({.name = "explain",
                     .help = "also say how each integral was computed",
                     .kind = Option::Kind::flag});
}

}  // namespace

const std::vector<Command>& commands() {
  static const std::vector<Command> all = [] {
    std::vector<Command> list{
        command::predict_command(),        command::spectrum_command(),
        command::exponents_command(),      command::transform_command(),
        command::evaluate_command(),       command::align_command(),
        command::leap_command(),           command::low_degree_command(),
        command::planted_command(),        command::curve_command(),
        command::simulate_command(),       command::verify_command(),
        command::powersum_command(),       command::deepsets_flow_command(),
        command::deepsets_model_command(), command::deepsets_simulate_command()};
    for (const auto& group : {command::basis_commands()})
      list.insert(list.end(), group.begin(), group.end());
    list.push_back(command::table_command());
    for (auto& command : list) add_shared_options(command);
    return list;
  }();
  return all;
}

const Command& find_command(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found != commands().end()) return *found;
  const std::string group = split(name, " ")[0] + " ";
  std::vector<std::string> names;
  std::vector<std::string> members;
  for (const auto& command : commands()) {
    names.push_back(split(command.name, " ")[0]);
    if (command.name.starts_with(group)) members.push_back(command.name.substr(group.size()));
  }
  if (!members.empty())
    throw InputError(group + "must be followed by one of " + join(members, ", "));
  throw InputError("unknown command " + std::string(name) + suggestion(name, names));
}

Result run(std::string_view command, const Arguments& arguments) {
  return run(command, arguments, {});
}

Result run(std::string_view command, const Arguments& arguments, const Context& context) {
  return run_in_order(command, {arguments.begin(), arguments.end()}, context);
}

Result run_in_order(std::string_view command, const OrderedArguments& arguments,
                    const Context& context) {
  const Command& found = find_command(command);
  const Call callers(context);
  const command::Grid grid(found, arguments);
  const Request request(found.options, grid.arguments_of(0));
  Context typed;
  if (request.given("timeout")) typed.timeout = request.real("timeout", 1e-3, 1e8);
  // The rows of a sweep explain themselves.
  std::vector<Integration> plan;
  if (request.flag("explain") && !grid.is_sweep())
    typed.explain = [&](const Integration& one) { plan.push_back(one); };
  const int threads = static_cast<int>(request.integer("threads", 0, limits::threads));
  const Call call(typed);
  Result result = grid.is_sweep() ? command::run_sweep(grid, threads) : found.run(request);
  result.command = found.name;
  // What was typed comes first, as only so many are kept.
  const Quotations of_rows = std::exchange(result.quoted, {});
  for (const auto& axis : grid.axes()) {
    for (const auto& entry : axis.list.entries)
      command::quote_argument(axis.option, entry.text, result.quoted);
    // As the command got it, with the values of its parameters.
    if (axis.option != nullptr && !grid.is_sweep() && axis.option->kind != Option::Kind::flag &&
        request.has(axis.name))
      command::quote_argument(axis.option, request.text(axis.name), result.quoted);
  }
  present::add_quotations(of_rows, result.quoted);
  if (typed.explain) present::add_plan(plan, result);
  return result;
}

std::string_view version() { return GEGEN_VERSION; }

}  // namespace gegen
