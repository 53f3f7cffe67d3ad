#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "command/commands.hpp"
#include "core/c_locale.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "gegen/errors.hpp"
#include "gegen/format.hpp"
#include "present/sweep.hpp"
#include "report/formats.hpp"

namespace gegen::command {
namespace {

/// Writes NAME.md, and NAME.svg where there is a plot.
void write_table(const std::filesystem::path& folder, const std::string& name, const Result& table,
                 Result& summary) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw InputError("cannot make the folder " + folder.string() + ": " +
                     system_reason(error.value()));
  write_file(folder / (name + ".md"),
             render(table, Format::markdown) +
                 (table.plots.empty() ? "" : "\n![plot](" + name + ".svg)\n"));
  summary.status = std::max(summary.status, table.status);
  if (table.status != Status::done) summary.notes.push_back(name + ".md has rows with a problem.");
  try {
    if (!table.plots.empty()) save_figure(table, folder / (name + ".svg"));
  } catch (const InputError& failure) {
    summary.notes.push_back(name + ".svg was not drawn: " + failure.what() + ".");
    summary.status = std::max(summary.status, Status::bad_input);
  }
}

Result write_all_tables(const std::filesystem::path& folder, int threads) {
  const auto tables = built_in_tables();
  Result result = present::present(tables);
  std::string index =
      "# Theory tables\n\n`gegen table --all --out tables` makes these pages from the specs beside "
      "them.\n`gegen table NAME --format latex` gives one for a paper.\n\n| table | spec "
      "|\n|---|---|\n";
  for (const auto& [name, title, sampled] : tables) {
    write_table(folder, name, present::present(table({.spec = name, .threads = threads})), result);
    index += fmt::format("| [{1}]({0}.md) | `{0}.toml` |\n", name, report::escape_markdown(title));
  }
  write_file(folder / "README.md", index);
  result.blocks.emplace_back(Paragraph{"Written to " + folder.string() + "."});
  return result;
}

Result run_table(const Request& request) {
  const auto threads = static_cast<int>(request.integer("threads", 0, limits::threads));
  if (request.flag("all")) {
    if (request.given("spec")) throw InputError("give one table or --all, not both");
    return write_all_tables(request.text("out"), threads);
  }
  if (!request.given("spec")) return present::present(built_in_tables());
  Result result = present::present(table({.spec = request.text("spec"), .threads = threads}));
  if (request.given("out"))
    write_table(request.text("out"), std::filesystem::path(request.text("spec")).stem(),
                Result(result), result);
  return result;
}

}  // namespace

Command table_command() {
  return {"table",
          "sweep any command into a table: a built-in one, or your own spec",
          "atlas --format latex",
          {{.name = "spec",
            .help = "a table's name or a .toml file; without one, the names are listed",
            .kind = Option::Kind::positional},
           {.name = "all", .help = "make every built-in table", .kind = Option::Kind::flag},
           {.name = "out", .help = "the folder for the Markdown pages and their plots"}},
          run_table};
}

}  // namespace gegen::command
