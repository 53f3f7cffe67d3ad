#pragma once

#include <span>
#include <vector>

#include "channel/channel.hpp"

namespace gegen::theory {

/// Bins of about equal count, in which a value that repeats stands alone.
class LabelBins {
 public:
  LabelBins(std::vector<double> pilot, std::size_t count);

  [[nodiscard]] std::size_t size() const { return coarse_.size(); }
  /// The bin, four times as wide, that holds this one.
  [[nodiscard]] std::size_t coarse(std::size_t bin) const { return coarse_[bin]; }
  /// The bins whose labels differ by no more than rounding may.
  [[nodiscard]] const std::vector<std::size_t>& ties() const { return ties_; }
  /// Makes the bins anew. Of these ties, only those that fill a bin still stand alone: many nearly
  /// empty bins would bias the estimate.
  void merge_small(const std::vector<bool>& is_false_tie);
  /// The bin of each label.
  void find(std::span<const channel::Draw> labels, std::vector<std::size_t>& bins) const;

 private:
  /// `spurious` is increasing, and holds the first label of each tie that need not stand alone.
  void cut_up(const std::vector<double>& spurious);

  std::vector<double> pilot_;
  std::size_t count_;
  std::vector<double> edges_;
  std::vector<std::size_t> coarse_;
  std::vector<std::size_t> ties_;
  std::vector<double> first_of_tie_;
};

}  // namespace gegen::theory
