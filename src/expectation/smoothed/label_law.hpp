#pragma once

#include <deque>
#include <map>
#include <memory>
#include <tuple>

#include "expectation/smoothed/likelihood_fit.hpp"
#include "expectation/smoothed/outer_function.hpp"

namespace gegen::expectation {

/// A model in the limit, laid out once for all passes.
struct SmoothedLayout {
  SmoothedLayout(const model::Model& model, Budget& budget);

  /// The shortest stretch of g between two of its fences or narrow features.
  [[nodiscard]] double finest() const;
  /// Whether a cusp or a pole lies away from 0, where double rounds the distance from it.
  [[nodiscard]] bool has_rounded_singularity() const;

  Problem problem;
  std::vector<Segment> segments;
  /// The g at which two components of a mixture have the same typical label.
  std::vector<double> crossings;
  bool is_even;
  bool has_even_components;
};

/// The law of the label in one pass, sorted by the kinds of its labels.
class LabelLaw {
 public:
  /// A track of noise, with the ranges that it has.
  struct Noisy {
    Track track;
    channel::Spread<double> spread;
  };
  /// A component with noise inside its link.
  struct Inner {
    std::deque<Noisy> noisy;
    std::unique_ptr<OuterFunction> outer;
  };
  /// Where continuous labels come from, and what they are integrated over: a branch of the link
  /// over g, one of an outer function over the inner label, or else the densities over y.
  struct Source {
    Track* branch = nullptr;
    Inner* inner = nullptr;
    /// The branch over which its labels are integrated: itself, or one of the same outer function
    /// that gives them all.
    Track* owner = branch;
  };
  /// Some labels, each with the share of it that is its source's.
  struct Batch {
    Profile profile;
    std::vector<double> shares;
    double mass = 0;  ///< The largest density of a label.
  };

  /// The layout and the pass must outlive it.
  LabelLaw(const SmoothedLayout& layout, SmoothedPass& pass);

  /// The labels outside which these laws have less than e^−exponent of their mass.
  [[nodiscard]] static std::pair<double, double> range_of(const std::deque<Noisy>& all,
                                                          double exponent);

  [[nodiscard]] static double typical_location(std::deque<Noisy>& all);

  [[nodiscard]] std::size_t atom_count() const { return atoms_.size(); }
  /// The largest atom that is also a count, or −1.
  [[nodiscard]] double last_counted_atom() const;
  [[nodiscard]] std::deque<Noisy>& counts() { return counts_; }
  [[nodiscard]] std::deque<Noisy>& densities() { return densities_; }
  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }
  [[nodiscard]] bool has_noisy_sources() const;
  /// The least of the largest scales of its tracks; infinite without one.
  [[nodiscard]] double narrowest_noise() const;

  /// Of so many atoms from this one on. One that is also a count has an empty row.
  [[nodiscard]] Profile of_atoms(std::size_t first, std::size_t count, double least_blur);
  /// Of rising counts, which need not be whole.
  [[nodiscard]] std::vector<Batch> of_counts(std::span<const double> labels, double least_blur);
  /// Of the labels at these values of the source's variable, as densities in that. There is one
  /// batch for all, or one for each.
  [[nodiscard]] std::vector<Batch> of_source(const Source& source, std::span<const double> x,
                                             double least_blur);
  /// The same, for no smaller blur than this. They are kept, as each run of overlaps asks again.
  [[nodiscard]] std::vector<Batch> kept_of_source(const Source& source, std::span<const double> x,
                                                  double least_blur);
  /// Where branches of the link give the label that this one gives at g, which comes first.
  [[nodiscard]] std::vector<Profile::Point> points_with(Track& branch, double g);

 private:
  /// A track gives an atom as its label at this position, or from this range of inner labels.
  struct Origin {
    Track* track;
    double label;
    std::optional<double> upper_label = {};
  };
  struct Atom {
    Label label;
    std::vector<Origin> origins;
  };
  struct Addend {
    Noisy* noisy;
    TrackTerm term;
    bool is_own;
  };

  struct Kept {
    double least_blur;
    std::vector<Batch> batches;
  };

  void add_origin(const Label& label, const Origin& origin);
  void add_outer_function(const Problem& problem, int component, Inner& inner);
  [[nodiscard]] double count_at(const Atom& atom) const;
  void add_atoms(const std::vector<const Atom*>& atoms, double least_blur, Profile& profile);
  [[nodiscard]] std::vector<Addend> addends(const Source& source, std::span<const double> x,
                                            const channel::Values<double>& labels);
  void add_points(const Track* except, double y, double step, std::vector<Profile::Point>& points);
  [[nodiscard]] std::vector<double> marginals(const Profile& profile) const;

  SmoothedPass& pass_;
  std::deque<Track> plain_;  ///< Those that give atoms or branches.
  std::vector<Atom> atoms_;
  std::deque<Noisy> counts_;
  std::deque<Noisy> densities_;
  std::map<int, Inner> inner_;  ///< By component.
  std::vector<Source> sources_;
  bool has_singularity_ = false;
  /// By the branch, and the first and last value of its variable.
  std::map<std::tuple<const Track*, double, double>, Kept> kept_;
  std::map<std::pair<const Track*, double>, std::vector<Profile::Point>> kept_points_;
  std::size_t kept_bytes_ = 0;
};

}  // namespace gegen::expectation
