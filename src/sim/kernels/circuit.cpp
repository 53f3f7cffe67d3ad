#include "sim/kernels/circuit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels/circuit.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gegen::sim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Doubles>;

/// Highway's exp holds up to 706, which is near enough to overflow to call the rest infinite.
HWY_INLINE Vector exponential(Vector x) {
  const Doubles tag;
  const Vector top = hn::Set(tag, 706);
  const Vector inside = hn::Exp(tag, hn::Max(hn::Min(x, top), hn::Set(tag, -750)));
  return hn::IfThenElse(hn::Gt(x, top), hn::Inf(tag), inside);
}

/// These operations would turn an undefined operand into a number.
template <Op op>
HWY_INLINE Vector apply_where_defined(Vector a, Vector b) {
  const Doubles tag;
  if constexpr (op == Op::min) return hn::Min(a, b);
  if constexpr (op == Op::max) return hn::Max(a, b);
  if constexpr (op == Op::less) return hn::IfThenElseZero(hn::Lt(a, b), hn::Set(tag, 1));
  if constexpr (op == Op::less_equal) return hn::IfThenElseZero(hn::Le(a, b), hn::Set(tag, 1));
  if constexpr (op == Op::exp) return exponential(a);
  return hn::Tanh(tag, hn::Max(hn::Min(a, hn::Set(tag, 20)), hn::Set(tag, -20)));
}

template <Op op>
HWY_INLINE Vector apply(Vector a, Vector b) {
  if constexpr (op == Op::add) return hn::Add(a, b);
  if constexpr (op == Op::subtract) return hn::Sub(a, b);
  if constexpr (op == Op::multiply) return hn::Mul(a, b);
  if constexpr (op == Op::divide) return hn::Div(a, b);
  if constexpr (op == Op::gate) {
    const Vector zero = hn::Zero(Doubles());
    return hn::IfThenZeroElse(hn::Or(hn::Eq(a, zero), hn::Eq(b, zero)), hn::Mul(a, b));
  }
  if constexpr (op == Op::abs) return hn::Abs(a);
  if constexpr (op == Op::sqrt) return hn::Sqrt(a);
  return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), hn::NaN(Doubles()),
                        apply_where_defined<op>(a, b));
}

template <Op op>
HWY_INLINE void sweep(const double* a, const double* b, double* out, std::size_t width) {
  const Doubles tag;
  const std::size_t n = hn::Lanes(tag);
  std::size_t i = 0;
  for (; i + 4 * n <= width; i += 4 * n) {
    HWY_UNROLL(4)
    for (std::size_t k = 0; k < 4 * n; k += n)
      hn::StoreU(apply<op>(hn::LoadU(tag, a + i + k), hn::LoadU(tag, b + i + k)), tag, out + i + k);
  }
  for (; i < width; i += n)
    hn::StoreU(apply<op>(hn::LoadU(tag, a + i), hn::LoadU(tag, b + i)), tag, out + i);
}

/// Register i is at places[i], or without those at first + i × width.
void execute(std::span<const Circuit::Instruction> program, double* first,
             std::span<double* const> places, std::size_t width) {
  const auto at = [&](std::size_t i) { return places.empty() ? first + i * width : places[i]; };
  for (const auto& [op, target, left, right] : program) {
    const double* a = at(left);
    const double* b = at(right);
    double* out = at(target);
    switch (op) {
      case Op::add: sweep<Op::add>(a, b, out, width); break;
      case Op::subtract: sweep<Op::subtract>(a, b, out, width); break;
      case Op::multiply: sweep<Op::multiply>(a, b, out, width); break;
      case Op::divide: sweep<Op::divide>(a, b, out, width); break;
      case Op::gate: sweep<Op::gate>(a, b, out, width); break;
      case Op::min: sweep<Op::min>(a, b, out, width); break;
      case Op::max: sweep<Op::max>(a, b, out, width); break;
      case Op::less: sweep<Op::less>(a, b, out, width); break;
      case Op::less_equal: sweep<Op::less_equal>(a, b, out, width); break;
      case Op::abs: sweep<Op::abs>(a, b, out, width); break;
      case Op::sqrt: sweep<Op::sqrt>(a, b, out, width); break;
      case Op::exp: sweep<Op::exp>(a, b, out, width); break;
      case Op::tanh: sweep<Op::tanh>(a, b, out, width); break;
      default:
        for (std::size_t i = 0; i < width; ++i) out[i] = apply_to_numbers(op, a[i], b[i]);
    }
  }
}

void fill(double* row, std::size_t width, double number) {
  for (std::size_t i = 0; i < width; i += hn::Lanes(Doubles()))
    hn::Store(hn::Set(Doubles(), number), Doubles(), row + i);
}

bool all_lanes_finite(std::span<const double> x) {
  const Doubles tag;
  auto zeros = hn::Zero(tag);  // 0 × x is NaN unless x is finite
  std::size_t i = 0;
  for (; i + hn::Lanes(tag) <= x.size(); i += hn::Lanes(tag))
    zeros = hn::Or(zeros, hn::Mul(hn::Zero(tag), hn::LoadU(tag, &x[i])));
  return hn::AllFalse(tag, hn::IsNaN(zeros)) &&
         std::ranges::all_of(x.subspan(i), [](double last) { return std::isfinite(last); });
}

}  // namespace
}  // namespace gegen::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gegen::sim {
namespace {

HWY_EXPORT(execute);
HWY_EXPORT(fill);
HWY_EXPORT(all_lanes_finite);

constexpr std::size_t line = 8;  // doubles in a cache line, and in the widest vector
constexpr std::size_t widest_batch = 128;
constexpr std::size_t kept = std::numeric_limits<std::size_t>::max();

/// For each step, the last step that reads it: 0 if none does, `kept` for an output.
std::vector<std::size_t> last_uses(const std::vector<Step>& tape,
                                   const std::vector<std::size_t>& outputs) {
  std::vector<std::size_t> last(tape.size());
  for (const std::size_t output : outputs) last[output] = kept;
  for (std::size_t i = tape.size(); i-- > 0;) {
    if (last[i] == 0 || tape[i].op <= Op::constant) continue;
    last[tape[i].left] = std::max(last[tape[i].left], i);
    last[tape[i].right] = std::max(last[tape[i].right], i);
  }
  return last;
}

}  // namespace

Circuit::Circuit(std::size_t input_count, const std::vector<Term>& outputs)
    : input_count_(input_count), register_count_(input_count) {
  const auto recorded = std::ranges::find(outputs, false, &Term::is_number);
  const auto tape = recorded == outputs.end()
                        ? std::make_shared<std::vector<Step>>()
                        : std::make_shared<std::vector<Step>>(*recorded->tape_);
  for (const Term& output : outputs) outputs_.push_back(output.index_on(tape));
  const std::vector<std::size_t> last = last_uses(*tape, outputs_);

  std::vector<std::size_t> place(tape->size());
  std::vector<std::size_t> unused;
  const auto release = [&](std::size_t operand, std::size_t now) {
    if (last[operand] == now && (*tape)[operand].op > Op::constant)
      unused.push_back(place[operand]);
  };
  for (std::size_t i = 0; i < tape->size(); ++i) {
    const Step& step = (*tape)[i];
    if (last[i] == 0) continue;
    if (step.op == Op::input) {
      place[i] = step.left;
    } else if (step.op == Op::constant) {
      place[i] = register_count_++;
      constants_.emplace_back(place[i], step.number);
    } else {
      release(step.left, i);
      if (step.right != step.left) release(step.right, i);
      if (unused.empty()) unused.push_back(register_count_++);
      place[i] = unused.back();
      unused.pop_back();
      instructions_.push_back({step.op, place[i], place[step.left], place[step.right]});
    }
  }
  for (std::size_t& output : outputs_) output = place[output];
}

void Circuit::evaluate(const std::vector<const double*>& inputs,
                       const std::vector<double*>& outputs, std::size_t count) const {
  Workspace space(*this, std::min(count, widest_batch));
  std::vector<double*> places(register_count_);
  const auto is_overwritten = [&](std::size_t i) {
    for (std::size_t k = 0; k < outputs.size(); ++k)
      if (outputs[k] == inputs[i] && outputs_[k] != i) return true;
    return false;
  };
  const auto is_computed = [&](std::size_t place) {
    return place >= input_count_ &&
           std::ranges::none_of(constants_, [&](const auto& one) { return one.first == place; });
  };
  for (std::size_t done = 0; done < count; done += widest_batch) {
    const std::size_t size = std::min(widest_batch, count - done);
    // Whole vectors are read and written where the caller has them. No instruction writes an input.
    const bool is_whole = size % line == 0;
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = space.input(i);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (is_whole && !is_overwritten(i)) {
        places[i] = const_cast<double*>(inputs[i] + done);  // NOLINT(*-const-cast)
      } else {
        std::copy_n(inputs[i] + done, size, places[i]);
      }
    }
    for (std::size_t k = 0; is_whole && k < outputs.size(); ++k)
      if (is_computed(outputs_[k])) places[outputs_[k]] = outputs[k] + done;
    HWY_DYNAMIC_DISPATCH(execute)(instructions_, nullptr, places, (size + line - 1) / line * line);
    for (std::size_t k = 0; k < outputs.size(); ++k)
      if (places[outputs_[k]] != outputs[k] + done)
        std::copy_n(places[outputs_[k]], size, outputs[k] + done);
  }
}

Circuit::Workspace::Workspace(const Circuit& circuit, std::size_t width)
    : circuit_(&circuit),
      width_((width + line - 1) / line * line),
      registers_(
          std::make_unique_for_overwrite<double[]>(circuit.register_count_ * width_ + line)) {
  void* aligned = registers_.get();
  std::size_t room = line * sizeof(double);
  std::align(line * sizeof(double), 0, aligned, room);
  start_ = line - room / sizeof(double);
  HWY_DYNAMIC_DISPATCH(fill)(input(0), circuit.input_count_ * width_, 0);
  for (const auto& [place, number] : circuit.constants_)
    HWY_DYNAMIC_DISPATCH(fill)(input(place), width_, number);
}

std::optional<std::size_t> first_not_finite(std::span<const double> x) {
  if (HWY_DYNAMIC_DISPATCH(all_lanes_finite)(x)) return std::nullopt;
  return std::ranges::find_if(x, [](double entry) { return !std::isfinite(entry); }) - x.begin();
}

void Circuit::Workspace::run() {
  HWY_DYNAMIC_DISPATCH(execute)(circuit_->instructions_, input(0), {}, width_);
}

}  // namespace gegen::sim
#endif
