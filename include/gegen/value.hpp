#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gegen {

/// How far a number can be trusted, from best to worst.
enum class Grade { exact, certified, estimated, sampled };

[[nodiscard]] std::string_view to_string(Grade grade);

/// A computed number with its error and grade. It holds only digits that are right: the last one
/// is within one unit of the truth. Sampled values also keep the digits that their error covers.
class Value {
 public:
  /// The exact number 0.
  Value() = default;

  /// An exact whole number, written in full.
  [[nodiscard]] static Value integer(std::int64_t number);
  [[nodiscard]] static Value integer(std::string_view digits);

  /// Rounds midpoint ± radius, both decimal text, to at most `digits` right digits.
  /// If not one digit is right the result is 0, with an error that covers the whole interval.
  [[nodiscard]] static Value rounded(std::string_view midpoint, std::string_view radius,
                                     Grade grade, int digits);

  /// A double with an estimated absolute error. Both must be finite.
  [[nodiscard]] static Value estimated(double midpoint, double error, int digits = 10);

  /// A Monte Carlo mean. The error is four standard errors.
  [[nodiscard]] static Value sampled(double mean, double standard_error);
  /// The same with an error that also counts few trials, skew, rare events and bias.
  [[nodiscard]] static Value sampled(double mean, double standard_error, double error);

  /// A zero that the rule `reason` proves.
  [[nodiscard]] static Value proved_zero(std::string reason);

  /// The same number, known in the closed form `form`.
  [[nodiscard]] Value with_exact(std::string form) const;
  [[nodiscard]] Value with_reason(std::string reason) const;
  [[nodiscard]] Value with_grade(Grade grade) const;

  [[nodiscard]] const std::string& decimal() const { return decimal_; }
  /// A bound on the distance from decimal() to the truth.
  [[nodiscard]] const std::string& error() const { return error_; }
  [[nodiscard]] Grade grade() const { return grade_; }
  /// The closed form, or empty.
  [[nodiscard]] const std::string& exact() const { return exact_; }
  /// The rule behind a proof, or what is missing from one; may be empty.
  [[nodiscard]] const std::string& reason() const { return reason_; }
  [[nodiscard]] std::optional<double> standard_error() const { return standard_error_; }

  /// The nearest double, or nothing if the number is out of its range.
  [[nodiscard]] std::optional<double> to_double() const;
  /// log10 |decimal()| at any size; −infinity for 0.
  [[nodiscard]] double log10() const;
  /// Whether at least `digits` significant digits are right.
  [[nodiscard]] bool reaches(int digits) const { return right_digits_ >= digits; }
  /// The same number to fewer digits, for display.
  [[nodiscard]] Value shortened(int digits) const;

 private:
  friend struct ValueFields;  ///< Carries a value to another process.

  static constexpr int all_digits = 1 << 30;

  std::string decimal_ = "0";
  std::string error_ = "0";
  Grade grade_ = Grade::exact;
  std::string exact_ = "0";
  std::string reason_;
  std::optional<double> standard_error_;
  int right_digits_ = all_digits;
};

}  // namespace gegen
