#include "command/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "command/sweep/jobs.hpp"
#include "core/ascii.hpp"
#include "core/control.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "present/sweep/sweep.hpp"

namespace gegen::command {
namespace {

/// Different texts give different names.
std::string in_file_name(const std::string& text) {
  std::string name;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_safe = ascii::is_letter_or_digit(byte) || c == '.' || c == '-' || c == '_';
    name += is_safe ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return name;
}

/// A run file holds the trials of one model, so runs.csv becomes runs.sigma=0.5.csv. It is named by
/// its values and not by its row, so that a sweep can be resumed with longer lists.
std::string file_of_row(std::filesystem::path path, const Grid& grid, std::size_t row) {
  std::error_code ignored;
  if (is_stream(path) || std::filesystem::is_directory(path, ignored))
    throw InputError("a sweep writes one file a row, so --out must be the name of a plain file");
  const auto places = grid.places_of(row);
  std::set<std::string> parts;
  for (std::size_t i = 0; i < places.size(); ++i)
    if (const Grid::Axis& axis = grid.axes()[i]; axis.list.is_swept)
      parts.insert(in_file_name(axis.key()) + "=" +
                   in_file_name(axis.list.entries[places[i]].text));
  return path.replace_filename(path.stem().string() + "." +
                               join({parts.begin(), parts.end()}, ".") + path.extension().string());
}

std::vector<Job> jobs_of(const Grid& grid) {
  std::vector<Job> jobs;
  std::set<std::string> files;
  for (std::size_t row = 0; row < grid.size(); ++row) {
    checkpoint();
    Arguments arguments = grid.arguments_of(row);
    if (const auto out = arguments.find("out"); out != arguments.end()) {
      out->second = file_of_row(out->second, grid, row);
      if (!files.insert(out->second).second)
        throw InputError("a value is listed twice, so two rows would write " + out->second);
    }
    jobs.push_back({grid.command().name, std::move(arguments)});
  }
  return jobs;
}

/// A slip in the model is one error, and not a table of them.
void throw_if_all_fail_alike(const std::vector<Result>& results) {
  const auto cause = [](const Result& result) { return split(result.notes.at(0), "\n")[0]; };
  for (const Result& result : results)
    if (!result.data.is_null() || cause(result) != cause(results[0])) return;
  if (results[0].status == Status::bad_input) throw InputError(results[0].notes[0]);
  throw NotReached(results[0].notes[0]);
}

/// A row that comes from another process has only its points, so a figure computes it again.
std::function<void(std::vector<Plot>&)> finished_here(const Job& job) {
  return [job](std::vector<Plot>& plots) {
    if (const Result own = attempt(job); own.finish_plots) own.finish_plots(plots);
  };
}

/// The names and the values that all rows share.
present::SweepPage page_of(const Grid& grid) {
  present::SweepPage page{.command = grid.command().name};
  const std::set<std::string> unseen{"threads", "timeout", "explain", "out", "resume"};
  std::vector<std::string> subjects;
  for (const Grid::Axis& axis : grid.axes()) {
    const std::string& first = axis.list.entries[0].text;
    if (axis.list.is_swept) {
      auto& values = page.axes.emplace_back(present::SweepPage::Axis{axis.key()}).values;
      for (const ListEntry& entry : axis.list.entries)
        values.push_back({entry.datum(), entry.cell(), entry.number});
    } else if (axis.option == nullptr) {
      page.settings.push_back(axis.name + " = " + first);
    } else if (axis.name == "algorithm" && axis.option->kind == Option::Kind::positional) {
      page.command += " " + first;
    } else if (axis.option->kind == Option::Kind::positional) {
      subjects.push_back(first);
    } else if (!unseen.contains(axis.name) && first != "false") {
      const bool is_flag = axis.option->kind == Option::Kind::flag;
      page.settings.push_back(is_flag ? axis.name : axis.key() + " = " + first);
    }
  }
  page.subject = join(subjects, ", ");
  return page;
}

}  // namespace

Result run_sweep(const Grid& grid, int threads) {
  const auto jobs = jobs_of(grid);
  const std::string task = fmt::format("{} rows", jobs.size());
  auto results = run_jobs(jobs, threads, [&](std::size_t done) {
    report_progress(task, static_cast<double>(done) / static_cast<double>(jobs.size()));
  });
  throw_if_all_fail_alike(results);
  present::SweepPage page = page_of(grid);
  for (std::size_t row = 0; row < jobs.size(); ++row) {
    const auto places = grid.places_of(row);
    auto& shown = page.rows.emplace_back(present::SweepPage::Row{std::move(results[row])});
    if (jobs[row].command == "curve" && !shown.result.finish_plots)
      shown.result.finish_plots = finished_here(jobs[row]);
    for (std::size_t i = 0; i < places.size(); ++i)
      if (grid.axes()[i].list.is_swept) shown.places.push_back(places[i]);
    if (jobs[row].arguments.contains("out")) shown.file = jobs[row].arguments.at("out");
  }
  return present::present(std::move(page));
}

}  // namespace gegen::command
