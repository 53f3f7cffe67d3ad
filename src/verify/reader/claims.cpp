#include "verify/reader/claims.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "gegen/errors.hpp"

namespace gegen::verify::reader {

Claims::Claims(const Table& table, const Reading& reading, const Wide& wide) : table_(&table) {
  const Cells roles = roles_of(reading.measured);
  std::set<std::size_t> given;
  for (const auto& [role, name] : reading.columns) {
    if (std::ranges::count(roles, role) == 0) {
      throw InputError(fmt::format("--columns: {} is not a role; write ROLE=COLUMN with one of {}",
                                   shown(role), join(roles, ", ")));
    }
    if (by_role_.contains(role)) throw InputError("--columns: " + role + " is given twice");
    if (wide.runs && role == wide.role) continue;
    const std::size_t column = table.column(name, "--columns");
    if (!given.insert(column).second)
      throw InputError("--columns: the column " + shown(name) + " is given two roles");
    by_role_[role].push_back({column, std::nullopt});
  }
  if (wide.runs) by_role_[wide.role].push_back({wide.runs->columns[0], std::nullopt});
  for (std::size_t column = 0; column < table.width(); ++column) {
    if (wide.numbered.contains(column)) continue;
    const auto meaning = meaning_of(table.name(column), reading.measured);
    if (!meaning || given.contains(column)) continue;
    auto& claims = by_role_[meaning->role];
    if (claims.empty() || !claims[0].is_given()) claims.push_back({column, meaning->fit});
  }
  for (auto& [role, claims] : by_role_) std::ranges::stable_sort(claims, {}, &Claim::fit);
}

const std::vector<Claim>& Claims::on(const std::string& role) const {
  static const std::vector<Claim> none;
  const auto found = by_role_.find(role);
  return found == by_role_.end() ? none : found->second;
}

std::optional<Claim> Claims::best(const std::string& role) const {
  if (on(role).empty()) return std::nullopt;
  return on(role)[0];
}

bool Claims::is_tied(const std::string& role) const {
  return on(role).size() > 1 && on(role)[0].fit == on(role)[1].fit;
}

void Claims::require_clear(const std::string& role) const {
  if (is_tied(role)) refuse_tie(role, on(role)[0].column, on(role)[1].column);
}

void Claims::refuse_tie(const std::string& role, std::size_t a, std::size_t b) const {
  refuse_line(table_->header().line,
              fmt::format("either of the columns {1} and {2} could be {0}: choose with --columns "
                          "{0}={3} or --columns {0}={4}",
                          role, shown(table_->name(a)), shown(table_->name(b)),
                          table_->typed_name(a), table_->typed_name(b)));
}

}  // namespace gegen::verify::reader
