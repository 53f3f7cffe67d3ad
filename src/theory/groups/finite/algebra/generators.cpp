#include "theory/groups/finite/algebra/generators.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/tokens.hpp"

namespace gegen::theory::finite {
namespace {

class GeneratorReader {
 public:
  GeneratorReader(std::string_view text, std::size_t start, std::int64_t d)
      : text_(text), at_(start), d_(d) {}

  Action read() {
    std::string closers = read_wrapper();
    const std::size_t before = at_;
    if (take("[") && (next_is("(") || next_is("["))) {
      closers.insert(0, "]");
    } else {
      at_ = before;
    }
    while (next_is("(") || next_is("[")) {
      moves_.emplace_back();
      read_generator();
      if (!take(";") && !take(",") && !next_is("[")) break;
    }
    if (next_is("Permutation("))
      fail(at_,
           "SymPy counts from 0 and coordinates from 1: add 1 to every entry, and write the cycles "
           "alone, as in (1,2,3);(1,2)");
    if (moves_.empty())
      fail(at_,
           "expected a generator: a list of images such as [2,3,1], or cycles such as (1,2,3)");
    for (const char closer : closers)
      if (!take({&closer, 1})) fail(at_, std::string("expected ") + closer);
    while (take(";")) continue;
    if (at_ < text_.size()) fail(at_, "expected ; and another generator, or the end");
    if (moves_.size() == 1 && closers.empty() && line_break_)
      fail(*line_break_,
           "ambiguous: this line may begin a new generator; put ; before it, or join the lines");
    return action();
  }

 private:
  struct Entry {
    Point point;
    std::size_t at;
  };

  [[noreturn]] void fail(std::size_t at, const std::string& cause) const {
    const auto characters = std::ranges::count_if(
        text_.substr(0, at), [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
    syntax::fail_at(text_, static_cast<int>(characters) + 1, "in --group, " + cause);
  }
  [[noreturn]] void fail_in_generator(std::size_t at, const std::string& cause) const {
    fail(at, fmt::format("generator {} {}", moves_.size(), cause));
  }

  /// What GAP, Sage, Magma and FriCAS put before the generators. Returns what must follow them.
  std::string read_wrapper() {
    if (take("Permutation Group with generators")) return "";
    if (take("<")) return ">";
    if (!take("PermutationGroup") && !take("Group")) return "";
    if (take("(")) return ")";
    if (!take("<") || text_.find('|', at_) == std::string_view::npos) fail(at_, "expected (");
    at_ = text_.find('|', at_) + 1;
    return ">";
  }

  /// Sage writes one as a list of its cycles.
  void read_generator() {
    const std::size_t start = at_;
    if (!take("[")) return read_cycles(false);
    if (!next_is("(")) {
      at_ = start;
      return read_images();
    }
    read_cycles(true);
    if (!take("]")) fail(at_, "expected ]");
  }

  /// GAP breaks a long line with a backslash, and Sage quotes its cycles.
  bool next_is(std::string_view word) {
    at_ = std::min(text_.find_first_not_of(" \t\r\n\\'\"", at_), text_.size());
    return text_.substr(at_).starts_with(word);
  }
  bool take(std::string_view word) {
    if (!next_is(word)) return false;
    at_ += word.size();
    return true;
  }

  Entry read_entry(std::string_view closer) {
    next_is("");
    const std::size_t start = at_;
    const bool is_negative = take("-") || take("−");
    if (!is_negative) take("+");
    const std::size_t end = std::min(text_.find_first_not_of("0123456789", at_), text_.size());
    if (end == at_) fail_in_generator(at_, fmt::format("needs a whole number here, or {}", closer));
    const auto number = read_whole_number(text_.substr(at_, end - at_));
    at_ = end;
    if (number == 0)
      fail_in_generator(start, "has a 0, but coordinates count from 1: add 1 to every entry");
    if (!number || *number > d_)
      fail_in_generator(start, fmt::format("names a coordinate beyond d = {}", d_));
    if (*number > limits::sites)
      fail_in_generator(start,
                        fmt::format("moves a coordinate past the limit of {}", limits::sites));
    last_ = std::max<std::size_t>(last_, *number);
    return {static_cast<Point>(2 * (*number - 1)) + (is_negative ? 1U : 0U), start};
  }

  /// Commas or spaces separate them.
  std::vector<Entry> read_entries(std::string_view opener, std::string_view closer) {
    take(opener);
    std::vector<Entry> entries;
    while (!take(closer)) {
      entries.push_back(read_entry(closer));
      take(",");
    }
    return entries;
  }

  void read_images() {
    const std::size_t start = at_;
    const auto entries = read_entries("[", "]");
    if (std::ssize(entries) != d_)
      fail_in_generator(start, fmt::format("has {} entries, but d = {}; list the image of every "
                                           "coordinate, or write cycles such as (1,2,3)",
                                           entries.size(), d_));
    std::set<Point> taken;
    for (const auto& [point, at] : entries) {
      if (!taken.insert(point / 2).second)
        fail_in_generator(at, fmt::format("is no permutation: it has {} twice", point / 2 + 1));
      moves_.back().emplace(static_cast<Point>(taken.size() - 1), point);
    }
  }

  /// The image of −i is minus that of i, so the negative of a cycle may be written or left out.
  void read_cycles(bool is_list) {
    std::set<Point> taken;
    while (next_is("(")) {
      const auto cycle = read_entries("(", ")");
      for (std::size_t i = 0; i < cycle.size(); ++i) {
        const auto [point, at] = cycle[i];
        if (!taken.insert(point).second)
          fail_in_generator(at, fmt::format("has {} twice; its cycles must be disjoint, and ; "
                                            "separates generators",
                                            point / 2 + 1));
        const Point image = cycle[(i + 1) % cycle.size()].point ^ (point % 2);
        if (moves_.back().try_emplace(point / 2, image).first->second != image)
          fail_in_generator(
              at, fmt::format("must send {0} and −{0} to opposite images", point / 2 + 1));
      }
      if (is_list) take(",");
      const std::size_t end = at_;
      if (next_is("(") && text_.find('\n', end) < std::min(at_, text_.find('\\', end)))
        line_break_ = at_;
    }
  }

  [[nodiscard]] Action action() const {
    if (static_cast<double>(moves_.size()) * static_cast<double>(last_) > limits::site_entries)
      throw InputError(fmt::format("in --group, generators times coordinates are limited to {}",
                                   limits::site_entries));
    Action action{last_};
    for (const auto& moves : moves_) {
      auto& generator = action.generators.emplace_back(SignedPermutation::identity(last_));
      for (const auto& [coordinate, image] : moves) generator.images[coordinate] = image;
    }
    std::erase(action.generators, SignedPermutation::identity(last_));
    return action;
  }

  std::string_view text_;
  std::size_t at_;
  std::int64_t d_;
  std::size_t last_ = 0;
  std::optional<std::size_t> line_break_;      ///< Between two cycles.
  std::vector<std::map<Point, Point>> moves_;  ///< For each generator, by coordinate.
};

}  // namespace

Action read_generators(std::string_view text, std::size_t start, std::int64_t d) {
  return GeneratorReader(text, start, d).read();
}

}  // namespace gegen::theory::finite
