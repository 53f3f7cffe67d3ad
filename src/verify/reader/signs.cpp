#include "verify/reader/signs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "verify/reader/tally.hpp"

namespace gegen::verify::reader {
namespace {

/// Of a mean or a deviation that was computed in float32.
constexpr double summary_noise = 1e-5;

double rounding_of(std::string_view cell) {
  return std::pow(10.0, -written_precision(cell).decimals) / 2 + summary_noise;
}

/// n numbers in [0, 1] with the mean μ have a variance of at most μ(1 − μ), and of at most
/// (n − 1)μ², where one holds the whole sum. The deviation is taken to have been divided by n − 1
/// and both cells to have been rounded, so that no true summary passes the bound.
bool exceeds_one_sign(const Run& run, double mean_rounding, double deviation_rounding) {
  const double high = run.value + mean_rounding;
  const double low = std::max(run.value - mean_rounding, 0.0);
  const double deviation = std::max(run.deviation - deviation_rounding, 0.0);
  return deviation * deviation * (run.count - 1) / run.count >
         std::min(high * (1 - low), (run.count - 1) * high * high);
}

[[noreturn]] void refuse_signs(std::size_t line, const std::string& evidence) {
  refuse_line(line, evidence +
                        ", so overlaps of both signs seem to have been averaged: average |overlap| "
                        "or overlap², or give the single runs");
}

}  // namespace

void check_signs(const Table& table, const Table::Rows& rows, const Layout& layout, RunFile& file) {
  if (layout.value.role != "overlap_mean") return;
  const auto mean = [&](std::size_t i) { return table.cell(rows[i], layout.value.index); };
  Tally negative;
  Tally positive;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (file.runs[i].count == 1 || file.runs[i].value == 0) continue;
    (number_in(mean(i)) < 0 ? negative : positive).add(rows[i].line);
  }
  if (!layout.spread && negative.count > 0 && positive.count > 0) {
    refuse_signs(negative.first_line,
                 fmt::format("the mean overlap is negative here and positive on line {}",
                             positive.first_line));
  }
  for (std::size_t i = 0; layout.spread && i < rows.size(); ++i) {
    const Run& run = file.runs[i];
    if (run.count == 1) continue;
    const std::string_view spread = table.cell(rows[i], layout.spread->index);
    const double scale = layout.spread->role.ends_with("_sem") ? std::sqrt(run.count) : 1;
    // A negative mean shows that signs were kept. Then 0 within one deviation is enough.
    if ((negative.count > 0 && run.deviation > run.value) ||
        exceeds_one_sign(run, rounding_of(mean(i)), scale * rounding_of(spread))) {
      refuse_signs(rows[i].line,
                   fmt::format("{} is {}, which as the {} is too large for a mean overlap of {}",
                               shown(table.name(layout.spread->index)), printable(spread),
                               scale > 1 ? "standard error of the mean" : "deviation of one run",
                               printable(mean(i))));
    }
  }
  negative.report(file.warnings, "Rows with a negative mean overlap",
                  " The means are judged as those of |overlap|, so take that before averaging.");
}

}  // namespace gegen::verify::reader
