#pragma once

#include <cstddef>

/// The constants that set the engine's policy, or that several files share. One that serves a
/// single function stands beside that function.
///
/// Few of them can be derived: most trade work against the chance of another pass, and their
/// comments say which way. Those on rounding and on what is omitted enter the reported errors,
/// which are estimates and not bounds.
///
/// The operation counts inside `budget.spend(...)` are not named. They are a cost model, which
/// decides only how much work fits in a budget.
namespace gegen::expectation::tuning {

// The accuracy of a pass

/// Each pass aims this much higher than the last, so that their difference is mostly the last one's
/// error.
inline constexpr double digits_per_pass = 1.5;
/// Many parts may each be left out, so a negligible share lies this far below the tolerance.
inline constexpr int negligible_spare_digits = 2;
/// A negligible share is divided further, and must stay a normal double.
inline constexpr double deepest_negligible_digits = 290.0;
/// 10^digits_per_pass, rounded down: what a later pass has in hand.
inline constexpr int factor_of_a_pass = 30;
/// The term size × δ² of a part's error may be this many negligible shares.
inline constexpr int second_order_allowance = 100;
/// Even the lightest panel gets this accuracy, as a rule's estimate means little before it
/// converges.
inline constexpr double loosest_relative_error = 1e-3;
/// A row's tolerance is at least this many negligible shares, so that a zero row ends.
inline constexpr int tolerance_floor = 10;
/// A row that cancels is resolved to the tolerance of its block's first row, divided by this.
inline constexpr int block_tolerance_divisor = 100;
/// A rule or a series that later sums take as exact gets the absolute tolerance, divided by this.
inline constexpr int series_tolerance_divisor = 10;

// Nodes and panels

/// Rules grow by this many nodes for each pass, and for as many digits.
inline constexpr int node_step = 4;
/// The steps that a rule has before any digit is asked of it.
inline constexpr int least_node_steps = 2;
/// The length of a first panel in g, in typical sizes of g. Longer ones are fewer, but more often
/// split.
inline constexpr int panel_units = 3;
/// The noise widths by which the location may move over a panel, for each node. No peak of the
/// kernel can then hide between the nodes.
inline constexpr double widest_sweep = 0.75;
/// The noise widths that a first panel in y spans, for each node. ξ is a ratio of sums of kernels,
/// and gets more nodes than one kernel.
inline constexpr double label_widths_per_node = 0.4;
/// Where a panel's rounding is sampled: near its middle, but not at a round number, where steps may
/// be exact.
inline constexpr double off_centre = 0.4871;
/// The memory for panels that have grown on demand. With narrow noise and many radii, every label
/// adds some, at up to half a gigabyte a second.
inline constexpr unsigned most_grown_bytes = 400'000'000;

// Rounding

/// Balls have this many bits more than the pass, so that their own rounding does not show.
inline constexpr int guard_bits = 32;
/// The precision of a ball that holds an error, of which only the size matters.
inline constexpr int error_bits = 64;
/// Two computed points within this many roundings are taken as one, since a panel between them
/// would have no distinct nodes.
inline constexpr int same_point_roundings = 64;
/// A step of this many roundings puts a rounded end safely inside its range.
inline constexpr int inward_roundings = 4;
/// The roundings in a weight, apart from those that grow with the degree and with g².
inline constexpr int weight_roundings = 3;
/// Error models take |g| as at most this many typical sizes. Gaussian tails have next to no mass
/// beyond, and heavy ones change more slowly than e^(−g²/2).
inline constexpr int farthest_units = 30;
/// The roundings allowed for in forming and summing a row that is no square.
inline constexpr int row_roundings = 32;
/// A panel's estimated error need not fall below this many times its rounding, which no split
/// lowers.
inline constexpr int noise_margin = 8;

// What a pass reports as omitted

/// The negligible shares that are charged for all that a pass leaves out without counting it.
inline constexpr int omitted_negligibles = 20;
/// Probabilities that miss 1 by more than this many tolerances show mass that was missed.
inline constexpr int tolerated_defect = 100;
/// Beside a pole |y|^−p of a weight, the last panel misses 1/(1 − p) times what its rule sees. This
/// covers p ≤ 0.99.
inline constexpr int unseen_in_a_singular_panel = 100;
/// Below this the kernels in double and Triple give 0.
inline constexpr double least_kernel = 1e-200;

// The choice of a route

/// One grid works in double, and needs the other digits for its sums.
inline constexpr int most_grid_digits = 11;
/// Past this many panels, those that grow on demand are the cheaper way.
inline constexpr std::size_t most_grid_panels = 48;
/// So they are past this range of locations, with which the labels of one grid grow.
inline constexpr double most_noise_widths = 150;
/// The density of g vanishes at ±r to the order (d − 3)/2. Radii share a grid if d exceeds by this
/// much what the digits and the degree take.
inline constexpr int shared_grid_spare_dimensions = 11;
/// The same for a rule in r that cannot adapt, where each digit takes more.
inline constexpr int fixed_radii_spare_dimensions = 6;
/// Every radius adds rows to each product, so a longer Gauss rule gives way to panels.
inline constexpr int most_gauss_radii = 120;
/// If this many Gauss rules have not agreed, the integrand has a layer in r, which needs panels.
inline constexpr int gauss_radii_passes = 2;
/// Past this many noise widths in the bulk of g, the labels share too few panels, and r goes
/// innermost.
inline constexpr int innermost_sweep_in_double = 100;
/// The same in the wider types, which keep to the matrix products for longer.
inline constexpr int innermost_sweep_beyond_double = 3000;
/// From this many noise widths on, a location is split at its turns, at the cost of finding them.
inline constexpr int sharp_sweep = 60;
/// Fewer branches than this do not repay the digits that pooling costs.
inline constexpr std::size_t least_pool = 8;
/// Branches cost the square of their number, so past this many the heavy ones are pooled too.
inline constexpr int many_branches = 48;
/// Otherwise only branches lighter than this are pooled, as they can spare digits.
inline constexpr double heaviest_pooled = 0.01;
/// The same in a small dimension, where panels crowd towards the ends and pooling leaves fewer
/// digits.
inline constexpr double heaviest_pooled_over_radii = 1e-4;

// The loop of convergence

/// Ends the loop where passes are cheap and never agree.
inline constexpr int most_passes = 24;
/// After these, the general routes are the cheaper way.
inline constexpr int most_shortcut_passes = 4;
/// The refinements for which a value that only one of two passes finds is followed.
inline constexpr int passes_to_settle_existence = 4;
/// Tolerances are doubles, which ends their range.
inline constexpr double most_digits_in_all = 280;
/// A first pass aims this far beyond the goal, as its error is doubled in the radius.
inline constexpr double spare_digits = 0.5;
/// The depth that is assumed until the sizes are known. More would slow the values of order 1.
inline constexpr double first_depth = 0.5;
/// The radius is this many differences of two passes, which holds if the finer has at most 2/3 of
/// the other's error.
inline constexpr int difference_factor = 2;
/// No error below this share of 10^−digits is claimed. It stays below what has_digits accepts.
inline constexpr double least_error_share = 0.4;
/// Double has almost 16 digits, and its sums lose more than one.
inline constexpr double most_digits_in_double = 14.6;
/// Taken off the guard of numeric::bits_for, since a pass measures its rounding and can ask for
/// more.
inline constexpr int spared_bits_at_first = 20;
/// The same when missing digits are added to a precision.
inline constexpr int spared_bits_when_raised = 8;
/// A raised precision is at least so many halves of the last, so that restarts are few.
inline constexpr int least_bits_halves = 3;
/// The last digits of the highest precision, which rounding takes.
inline constexpr int unusable_digits = 2;
/// An error above the radius divided by this is worth acting on.
inline constexpr int dominant_error_divisor = 8;
/// Rounding must stay this far below the goal, a factor 4, to leave room for the other errors.
inline constexpr double rounding_spare_digits = 0.6;
/// A ball around 0 must lie this far below the assumed depth before the depth is raised.
inline constexpr int zero_depth_margin = 2;
/// log10(2), rounded down. Missing this many digits for each bit doubles the precision.
inline constexpr double digits_per_bit = 0.3;
/// The factor on the depth where no size is in sight. More takes fewer restarts, but overshoots
/// further.
inline constexpr double depth_growth = 1.5;

// The loop's use of its budget

/// A pass in a wider type is taken to cost at least this many in double.
inline constexpr int cost_beyond_double = 4;
/// Possible zeros wait for the other values unless the budget holds this many passes, since
/// following them may need a wider type.
inline constexpr int zero_chase_passes_in_double = 200;
/// The same once the wider type is paid for.
inline constexpr int zero_chase_passes_beyond_double = 15;
/// The share of the budget for a rough answer, after the work has run out.
inline constexpr double reserve_share = 0.25;
/// The digits of that answer: few, so that it fits.
inline constexpr int rough_digits = 4;
/// A goal above this is likely to need a wider type, so an answer in double is secured first.
inline constexpr int double_digits = 12;
/// That answer has this many digits fewer, so that double is likely to reach it.
inline constexpr int secured_digits_short = 2;

}  // namespace gegen::expectation::tuning
