#include "gegen/table.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "api/checks.hpp"
#include "command/table/spec.hpp"
#include "core/control.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "report/formats.hpp"

// This typed function runs other commands by their strings, so it lies above them and not in api/.

namespace gegen::command {
namespace {

/// tables/*.toml by name, which the build puts into the program.
const std::map<std::string, std::string_view>& built_in_specs() {
  static const std::map<std::string, std::string_view> specs{
#include "table_specs.inc"
  };
  return specs;
}

TableSpec find_spec(const std::string& name) {
  if (built_in_specs().contains(name)) return parse_table_spec(built_in_specs().at(name));
  std::error_code unreadable;
  if (name.find_first_of("./") == std::string::npos && !std::filesystem::exists(name, unreadable)) {
    std::vector<std::string> names;
    for (const auto& spec : built_in_specs()) names.push_back(spec.first);
    throw InputError(fmt::format("unknown table {}{}: give a .toml file or one of {}", name,
                                 suggestion(name, names), join(names, ", ")));
  }
  const std::string text = read_file(name, std::size_t{4} << 20U);
  try {
    return parse_table_spec(text);
  } catch (const InputError& error) {
    throw InputError(name + ": " + error.what());
  }
}

/// The titles, headings and cells that a user wrote.
void quote_own_words(const TableSpec& spec, std::vector<std::string>& words) {
  std::set<std::string> all{spec.title};
  for (const std::string& line : split(spec.about, "\n")) all.insert(line);
  for (const PartSpec& part : spec.parts) {
    all.insert(part.title);
    for (const ColumnSpec& column : part.columns) all.insert(column.heading);
    for (const CaseSpec& one : part.cases)
      for (const auto& [heading, cell] : one.text) all.insert({heading, report::cell_text(cell)});
  }
  words.insert(words.end(), all.begin(), all.end());
}

}  // namespace
}  // namespace gegen::command

namespace gegen {

TableResult table(const TableRequest& request, const Context& context) {
  const Call call(context);
  api::require_within("threads", request.threads, 0, limits::threads);
  if (request.text && !request.spec.empty())
    throw InputError("give a table's name or path, or else the text of a spec, not both");
  const auto spec =
      request.text ? command::parse_table_spec(*request.text) : command::find_spec(request.spec);
  TableResult result = run_table_spec(spec, request.threads);
  if (!command::built_in_specs().contains(request.spec))
    command::quote_own_words(spec, result.quoted.words);
  return result;
}

std::vector<BuiltInTable> built_in_tables() {
  std::vector<BuiltInTable> tables;
  for (const auto& [name, text] : command::built_in_specs()) {
    const command::TableSpec spec = command::parse_table_spec(text);
    tables.push_back({name, spec.title, spec.sampled});
  }
  return tables;
}

}  // namespace gegen
