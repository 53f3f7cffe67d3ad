#include <algorithm>
#include <optional>

#include "api/commands.hpp"
#include "core/control.hpp"
#include "core/text.hpp"
#include "gegen/command.hpp"
#include "gegen/errors.hpp"

namespace gegen {

const std::vector<Command>& commands() {
  static const std::vector<Command> all = [] {
    std::vector<Command> list{api::predict_command(),
                              api::spectrum_command(),
                              api::exponents_command(),
                              api::transform_command(),
                              api::align_command(),
                              api::leap_command(),
                              api::curve_command(),
                              api::simulate_command(),
                              api::verify_command(),
                              api::powersum_command(),
                              api::deepsets_flow_command(),
                              api::deepsets_model_command(),
                              api::deepsets_simulate_command()};
    for (const auto& group : {api::basis_commands()})
      list.insert(list.end(), group.begin(), group.end());
    list.push_back(api::table_command());
    for (auto& command : list)
      command.options.push_back(
          {.name = "timeout", .help = "stop after this many seconds, with status 3"});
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
  const Command& found = find_command(command);
  const Request request(found.options, arguments);
  std::optional<Timeout> timeout;
  if (request.given("timeout")) timeout.emplace(request.real("timeout", 1e-3, 1e8));
  Result result = found.run(request);
  result.command = found.name;
  return result;
}

std::string_view version() { return GEGEN_VERSION; }

}  // namespace gegen
