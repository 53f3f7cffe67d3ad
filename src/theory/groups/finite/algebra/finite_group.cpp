#include "theory/groups/finite/algebra/finite_group.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <set>

#include "core/text.hpp"
#include "theory/groups/finite/algebra/generators.hpp"

namespace gegen::theory::finite {
namespace {

using Kind = FiniteGroup::Kind;

/// A generator as a rule, since d may be far too large for a table.
struct Image {
  std::int64_t coordinate;
  bool is_negated = false;
};
using Rule = std::function<Image(std::int64_t)>;
using Relabelling = std::function<std::int64_t(std::int64_t)>;

/// A transposition and a cycle that generate all permutations of 0, …, n − 1 that fix `fixed`.
std::vector<Relabelling> permutations_fixing(std::int64_t n, const std::set<std::int64_t>& fixed) {
  if (n - std::ssize(fixed) < 2) return {};
  const auto cycle = [=](std::int64_t i) {
    if (fixed.contains(i)) return i;
    for (i = (i + 1) % n; fixed.contains(i);) i = (i + 1) % n;
    return i;
  };
  std::int64_t first = 0;
  while (fixed.contains(first)) ++first;
  const std::int64_t second = cycle(first);
  return {cycle, [=](std::int64_t i) { return i == first ? second : i == second ? first : i; }};
}

std::vector<Rule> block_rules(const FiniteGroup& group, const std::vector<int>& known) {
  const std::int64_t size = group.block;
  std::set<std::int64_t> held;
  for (const int i : known) held.insert(i / size);
  std::vector<Rule> rules;
  for (const Relabelling& move : permutations_fixing(group.d / size, held))
    rules.emplace_back([=](std::int64_t i) { return Image{move(i / size) * size + i % size}; });
  // Those take the first block that is not held to every other one.
  std::int64_t first_free = 0;
  while (held.contains(first_free)) ++first_free;
  held.insert(first_free);
  for (const std::int64_t block : held) {
    std::set<std::int64_t> fixed;
    for (const int i : known)
      if (i / size == block) fixed.insert(i % size);
    for (const Relabelling& move : permutations_fixing(size, fixed))
      rules.emplace_back([=](std::int64_t i) {
        return Image{i / size == block ? block * size + move(i % size) : i};
      });
  }
  return rules;
}

std::vector<Rule> torus_rules(const FiniteGroup& group, const std::vector<int>& known) {
  std::vector<Rule> rules;
  const std::int64_t d = group.d;
  std::int64_t stride = d;
  for (const std::int64_t side : known.empty() ? group.sides : std::vector<std::int64_t>()) {
    stride /= side;
    rules.emplace_back([=](std::int64_t i) {
      return Image{i / stride % side == side - 1 ? i - (side - 1) * stride : i + stride};
    });
  }
  if (group.kind != Kind::dihedral) return rules;
  const std::int64_t axis = known.empty() ? 0 : known[0];
  const Rule mirror = [=](std::int64_t i) { return Image{(2 * axis + d - i) % d}; };
  if (std::ranges::all_of(known, [&](int i) { return mirror(i).coordinate == i; }))
    rules.push_back(mirror);
  return rules;
}

std::vector<Rule> typed_rules(const Action& typed, const std::vector<int>& known, Budget& budget) {
  const auto moved = static_cast<std::int64_t>(typed.coordinates);
  std::vector<Point> fixed;
  for (const int i : known)
    if (i < moved) fixed.push_back(2 * i);
  std::vector<Rule> rules;
  for (const SignedPermutation& generator : generators_fixing(typed, fixed, budget))
    rules.emplace_back([=](std::int64_t i) {
      return i < moved ? Image{generator.images[i] / 2, generator.images[i] % 2 == 1} : Image{i};
    });
  return rules;
}

std::string stem_of_group(std::string_view text) {
  return lower_case(trim(text.substr(0, text.find(':'))));
}

std::vector<std::int64_t> read_sides(const std::string& typed, std::int64_t d) {
  std::string text = lower_case(typed);
  for (const char* sign : {"×", "*"}) text = join(split(text, sign), "x");
  std::vector<std::int64_t> sides;
  double cells = 1;
  std::int64_t rest = d;
  for (const std::string& part : split(text, "x")) {
    const auto side = read_whole_number(trim(part));
    if (!side || *side < 1)
      throw InputError(
          "translations needs the rows and the columns, as in translations:28x28, not '" + typed +
          "'");
    sides.push_back(*side);
    cells *= static_cast<double>(*side);
    rest = rest % *side == 0 ? rest / *side : 0;
  }
  if (rest != 1)
    throw InputError(
        fmt::format("translations:{} acts on {:.0f} coordinates, but d = {}", typed, cells, d));
  return sides;
}

}  // namespace

std::optional<Action> FiniteGroup::fixing(const std::vector<int>& known,
                                          const std::vector<int>& label, std::size_t most,
                                          Budget& budget) const {
  const std::vector<Rule> rules = is_torus()             ? torus_rules(*this, known)
                                  : kind == Kind::blocks ? block_rules(*this, known)
                                                         : typed_rules(typed, known, budget);
  std::vector<std::int64_t> reached(label.begin(), label.end());
  boost::unordered_flat_map<std::int64_t, Point> numbers;
  for (const int i : label) numbers.emplace(i, numbers.size());
  std::vector<SignedPermutation> generators(rules.size());
  for (std::size_t i = 0; i < reached.size(); ++i) {
    budget.spend(60.0 * rules.size());
    for (std::size_t s = 0; s < rules.size(); ++s) {
      const auto [coordinate, is_negated] = rules[s](reached[i]);
      const auto [place, is_new] = numbers.emplace(coordinate, reached.size());
      if (is_new) reached.push_back(coordinate);
      generators[s].images.push_back(2 * place->second + (is_negated ? 1 : 0));
    }
    if (reached.size() > most) return std::nullopt;
  }
  std::erase(generators, SignedPermutation::identity(reached.size()));
  return Action{reached.size(), std::move(generators)};
}

bool names_finite_group(std::string_view text) {
  return is_one_of(stem_of_group(text), finite_group_stems);
}

FiniteGroup read_finite_group(std::string_view text, std::int64_t d) {
  const std::string stem = stem_of_group(text);
  const std::size_t start = std::min(text.find(':'), text.size() - 1) + 1;
  const std::string argument(trim(text.substr(start)));
  if (stem == "translations") return {Kind::translations, d, read_sides(argument, d)};
  if (stem == "generators")
    return {.kind = Kind::generators, .d = d, .typed = read_generators(text, start, d)};
  if (stem == "blocks") {
    const auto size = read_whole_number(argument);
    if (!size || *size < 1)
      throw InputError("blocks needs the size of a block, as in blocks:4, not '" + argument + "'");
    if (d % *size != 0)
      throw InputError(fmt::format("blocks:{} needs a d that {} divides, not {}", *size, *size, d));
    return {.kind = Kind::blocks, .d = d, .block = *size};
  }
  if (!argument.empty())
    throw InputError("the group " + stem + " takes nothing after its name: its size is -d");
  if (stem == "cyclic") return {Kind::translations, d, {d}};
  if (stem == "dihedral") return {Kind::dihedral, d, {d}};
  return {.kind = Kind::blocks, .d = d, .block = d, .changes_signs = stem != "permutation"};
}

}  // namespace gegen::theory::finite
