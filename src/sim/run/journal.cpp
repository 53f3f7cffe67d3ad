#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/c_locale.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "gegen/format.hpp"
#include "sim/run/sweep.hpp"

namespace gegen::sim {
namespace {

bool read_cell(const std::string& cell, double& number) {
  const auto read = read_double(cell);
  number = read.value_or(number);
  return read.has_value();
}

bool read_cell(const std::string& cell, std::int64_t& number) {
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
  return error == std::errc() && end == cell.data() + cell.size();
}

/// Whether two heads differ at most in the spelling of quoted numbers, as '1e-3' and '0.001' do.
bool is_same_head(std::string_view a, std::string_view b) {
  const auto number = [](const std::string& text) {
    const auto whole = read_whole_number(text);
    return whole ? static_cast<double>(*whole) : read_real_number(text).value_or(NAN);
  };
  return std::ranges::equal(split(a, "'"), split(b, "'"), [&](const auto& x, const auto& y) {
    return x == y || number(x) == number(y);
  });
}

}  // namespace

Journal::Journal(const std::string& path, const std::string& settings, const std::string& columns,
                 bool resume, const std::string& method)
    : file_(std::in_place, path) {
  const auto head_with = [&](const std::string& line) {
    return fmt::format("# schema: {}\n# {}\n{}\n", schema_version, line, columns);
  };
  const std::string head = head_with(method.empty() ? settings : settings + " # " + method);
  if (file_->is_empty()) {
    file_->append(head);
  } else if (resume) {
    read(head, head_with(settings));
  } else {
    throw InputError(path + " exists: add --resume to go on with it, or choose another name");
  }
}

void Journal::read(const std::string& head, const std::string& former_head) {
  const std::string& path = file_->path();
  const std::string text = file_->contents();
  if (head.starts_with(text)) return file_->append(head.substr(text.size()));
  std::size_t length = 0;
  for (auto left = std::ranges::count(head, '\n'); left > 0; --left)
    length = text.find('\n', length) + 1;
  const std::string_view begun = std::string_view(text).substr(0, length);
  predates_method_ = !is_same_head(begun, head);
  if (predates_method_ && !is_same_head(begun, former_head))
    throw InputError(
        fmt::format("{} was not begun by this run, or has been edited. It should begin with:\n{}",
                    path, trim(head)));
  auto lines = split(text.substr(length), "\n");
  const std::size_t unfinished = lines.back().size();
  lines.pop_back();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto cells = split(lines[i], ",");
    Key key{};
    Outcome outcome{0, NAN};
    if (cells.size() != 5 || !read_cell(cells[0], key[0]) || !read_cell(cells[1], key[1]) ||
        !read_cell(cells[2], key[2]) || !read_cell(cells[3], outcome[0]) ||
        !std::isfinite(outcome[0]) || !(cells[4].empty() || read_cell(cells[4], outcome[1])))
      throw InputError(fmt::format("{}: line {} is not a trial as gegen writes it", path, i + 4));
    if (!trials_.emplace(key, outcome).second)
      throw InputError(fmt::format("{}: line {} repeats a trial", path, i + 4));
  }
  // A line without its end was cut off by a kill or a full disk, and its trial is run again.
  file_->truncate(text.size() - unfinished);
}

void Journal::add(const Key& key, const Outcome& outcome) {
  if (file_)
    file_->append(fmt::format("{},{},{},{},{}\n", key[0], key[1], key[2], outcome[0],
                              std::isnan(outcome[1]) ? "" : fmt::format("{}", outcome[1])));
  trials_[key] = outcome;
}

}  // namespace gegen::sim
