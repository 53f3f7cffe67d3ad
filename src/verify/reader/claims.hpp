#pragma once

// The columns that could play each role, by their names or by the user's word.

#include <map>

#include "verify/reader/names.hpp"
#include "verify/reader/wide.hpp"

namespace gegen::verify::reader {

struct Claim {
  std::size_t column = 0;
  std::optional<Fit> fit;  ///< None if the user gave the column its role, which beats any fit.

  [[nodiscard]] bool is_given() const { return !fit; }
};

class Claims {
 public:
  /// Throws InputError for a role or a column that does not exist, or is given twice. The first
  /// column of a wide file's runs stands for them all, as if the user gave it.
  Claims(const Table& table, const Reading& reading, const Wide& wide);

  /// Best first. A role that the user gave has no other claim, and neither has its column.
  [[nodiscard]] const std::vector<Claim>& on(const std::string& role) const;

  [[nodiscard]] std::optional<Claim> best(const std::string& role) const;

  /// Whether the best two are equally good.
  [[nodiscard]] bool is_tied(const std::string& role) const;

  /// Throws InputError if they are.
  void require_clear(const std::string& role) const;

  [[noreturn]] void refuse_tie(const std::string& role, std::size_t a, std::size_t b) const;

 private:
  const Table* table_;
  std::map<std::string, std::vector<Claim>> by_role_;
};

}  // namespace gegen::verify::reader
