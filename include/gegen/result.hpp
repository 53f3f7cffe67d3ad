#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "gegen/value.hpp"

namespace gegen {

/// Mathematics written by gegen, never a user's text. JSON and plain text show `text`.
struct Formula {
  std::string text;
  std::string latex;  ///< For math mode, without dollar signs.
};

/// A long list of whole numbers of any size, such as a row of a matrix. JSON shows plain integers.
struct Integers {
  std::string joined;  ///< "3,-1,24"
};

/// A tree shaped like the JSON output. Plain doubles are for inputs and exponents of d;
/// a computed number is a Value.
class Node {
 public:
  using List = std::vector<Node>;
  using Map = std::vector<std::pair<std::string, Node>>;  ///< Keeps its order.
  using Content = std::variant<std::monostate, bool, std::int64_t, double, std::string, Formula,
                               Value, Integers, List, Map>;

  Node();
  Node(std::nullptr_t);
  Node(bool flag);
  template <std::integral Integer>
  Node(Integer number) : content_(static_cast<std::int64_t>(number)) {}
  Node(double number);
  Node(const char* text);
  Node(std::string text);
  Node(Formula formula);
  Node(Value value);
  Node(Integers integers);
  Node(List list);
  Node(Map map);
  template <class T>
  Node(const std::optional<T>& content) : Node(content ? Node(*content) : Node()) {}

  Node(const Node& other);
  Node(Node&& other) noexcept;
  Node& operator=(const Node& other);
  Node& operator=(Node&& other) noexcept;
  ~Node();

  [[nodiscard]] const Content& content() const { return content_; }
  [[nodiscard]] Content& content() { return content_; }
  [[nodiscard]] bool is_null() const { return content_.index() == 0; }
  /// The content if it has type T, else nullptr.
  template <class T>
  [[nodiscard]] const T* get_if() const {
    return std::get_if<T>(&content_);
  }

  /// Sets a key of a map; a null node becomes a map.
  Node& set(const std::string& key, Node child);
  /// Appends to a list; a null node becomes a list.
  Node& push(Node child);

  /// Follows a path such as "sample_optimal.degree", "points.0.m" or "degrees.degree=2.samples".
  [[nodiscard]] const Node* find(std::string_view path) const;
  /// As find(), but throws std::out_of_range.
  [[nodiscard]] const Node& at(std::string_view path) const;
  /// A Value, whole number or double as a double; throws std::out_of_range otherwise.
  [[nodiscard]] double number() const;

 private:
  Content content_;
};

struct Heading {
  std::string text;
};

struct Paragraph {
  std::string text;  ///< Line breaks are kept.
};

struct Table {
  std::string title = {};
  std::vector<std::string> columns = {};
  std::vector<std::vector<Node>> rows = {};  ///< Cells are leaves: no lists or maps.
  std::vector<std::string> keys = {};        ///< Column names for CSV, if not `columns`.
};

/// One part of the result as people read it.
using Block = std::variant<Heading, Paragraph, Table>;

struct Series {
  enum class Style { line, points, line_points, steps, dashes, dots };
  std::string label = {};
  Style style = Style::line;
  std::vector<double> x = {};
  std::vector<double> y = {};
  std::vector<double> y_error = {};            ///< Empty, or for each point the ± of its table.
  std::vector<std::string> point_labels = {};  ///< Empty, or one text a point.
  std::optional<int> colour =
      {};  ///< Series of one number look alike; by default each has its own.
};

/// A shaded part of a figure, behind its series: at each x from `low` to `high`, all finite.
struct Region {
  std::string label = {};  ///< The legend lists each label once.
  std::uint32_t rgb = 0xdddddd;
  std::vector<double> x = {};  ///< It never falls. Two equal values make a step.
  std::vector<double> low = {};
  std::vector<double> high = {};
};

/// The ends of an axis. One that is not set follows the points.
struct AxisRange {
  std::optional<double> low = {};
  std::optional<double> high = {};
};

struct Plot {
  std::string title = {};
  std::string x_label = {};
  std::string y_label = {};
  bool log_x = false;
  bool log_y = false;
  std::vector<Series> series = {};
  std::vector<Region> regions = {};  ///< If there are any, the axes have no margins.
  AxisRange x_range = {};
  AxisRange y_range = {};
  std::vector<std::string> x_names = {};  ///< If not empty, the ticks at x = 1, 2, … bear these.
  std::string caption = {};               ///< It stands below, and says what the bars mean.
};

/// Thresholds in α, as a figure needs them: infinite if never met, and NaN if not decided.
struct Phases {
  /// From `information` to `algorithmic` the best overlap is above AMP's.
  struct Hard {
    double spinodal = 0;
    double information = 0;
    double algorithmic = 0;
  };
  double weak = 0;
  double weak_information = 0;
  double exact_information = 0;
  double exact_amp = 0;
  std::vector<Hard> hard = {};            ///< By rising α.
  std::vector<double> later_onsets = {};  ///< Where AMP finds further directions.
};

/// What the table of a sweep shows of one result.
struct Summary {
  struct Entry {
    std::string key;  ///< Its column in CSV.
    std::string heading;
    Node cell;
    std::string panel = {};  ///< The axis of the figure on which it is drawn; empty for none.
  };
  std::string caption = {};
  std::vector<Entry> entries = {};
  Table details = {};             ///< Each of its rows gets a line, beside the entries.
  std::string drawn_detail = {};  ///< The key of the column that the result's own plots show.
  /// What was assumed, by name. It stands above the table, or in a column where rows differ.
  std::vector<std::pair<std::string, std::string>> setup = {};
  std::optional<Phases> phases = {};  ///< A sweep draws them as a phase diagram.
};

/// A user's own texts, which LaTeX recognises wherever a block or a note repeats them.
struct Quotations {
  std::vector<std::string> formulas = {};  ///< In the model language: they are typeset.
  std::vector<std::string> words = {};     ///< Names and titles: they stay text.
};

/// The program's exit status.
enum class Status { done = 0, verification_failed = 1, bad_input = 2, accuracy_not_reached = 3 };

struct Result {
  Node data;                       ///< The JSON output, less `schema`, `command` and `notes`.
  std::vector<Block> blocks;       ///< The text, Markdown and LaTeX output.
  std::optional<Table> csv;        ///< The CSV output; the first table of `blocks` if not set.
  std::vector<Plot> plots;         ///< The panels of the figure.
  std::vector<std::string> notes;  ///< Why something is null, unproved or short of digits.
  Status status = Status::done;
  std::string command;  ///< Set by run().
  /// Adds what only a figure needs, such as a smooth theory curve. It may be empty.
  std::function<void(std::vector<Plot>&)> finish_plots;
  std::optional<Summary> summary;  ///< Without one, a sweep shows the CSV table.
  Quotations quoted;
};

}  // namespace gegen
