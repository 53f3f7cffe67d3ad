#include "sim/kernels/random.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels/random.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gegen::sim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::CappedTag<std::uint64_t, 8>;
using Doubles = hn::RebindToFloat<Words>;
using Floats = hn::CappedTag<float, 16>;
using Word = hn::Vec<Words>;
constexpr std::size_t half_block = Stream::block_words / 2;

/// The 64-bit product of the low 32 bits of each lane.
HWY_INLINE Word multiply_low(Word a, std::uint32_t factor) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(Words(), (hn::GetLane(a) & 0xFFFFFFFFU) * factor);
#else
  const hn::Repartition<std::uint32_t, Words> halves;
  return hn::MulEven(hn::BitCast(halves, a), hn::Set(halves, factor));
#endif
}

HWY_INLINE Word join(Word low, Word high) {
  return hn::Or(hn::And(low, hn::Set(Words(), 0xFFFFFFFFU)), hn::ShiftLeft<32>(high));
}

/// Each 32-bit word of the state has a 64-bit lane, whose upper half is never read.
HWY_INLINE void philox_round(Word& x0, Word& x1, Word& x2, Word& x3, Word key0, Word key1) {
  const Word first = multiply_low(x0, 0xD2511F53U);
  const Word second = multiply_low(x2, 0xCD9E8D57U);
  x0 = hn::Xor3(hn::ShiftRight<32>(second), x1, key0);
  x2 = hn::Xor3(hn::ShiftRight<32>(first), x3, key1);
  x1 = second;
  x3 = first;
}

/// Two vectors of counters advance together, to hide the latency of the multiplication.
void philox_block(std::uint64_t seed, std::uint64_t id, std::uint64_t block, std::uint64_t* out) {
  const Words tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t i = 0; i < half_block; i += 2 * lanes) {
    Word a0 = hn::Add(hn::Iota(tag, 0), hn::Set(tag, block * half_block + i));
    Word b0 = hn::Add(a0, hn::Set(tag, lanes));
    Word a1 = hn::ShiftRight<32>(a0);
    Word b1 = hn::ShiftRight<32>(b0);
    Word a2 = hn::Set(tag, id);
    Word a3 = hn::Set(tag, id >> 32U);
    Word b2 = a2;
    Word b3 = a3;
    Word key0 = hn::Set(tag, seed);
    Word key1 = hn::Set(tag, seed >> 32U);
    HWY_UNROLL(10)
    for (int round = 0; round < 10; ++round) {
      philox_round(a0, a1, a2, a3, key0, key1);
      philox_round(b0, b1, b2, b3, key0, key1);
      key0 = hn::Add(key0, hn::Set(tag, 0x9E3779B9U));
      key1 = hn::Add(key1, hn::Set(tag, 0xBB67AE85U));
    }
    hn::StoreU(join(a0, a1), tag, out + i);
    hn::StoreU(join(b0, b1), tag, out + i + lanes);
    hn::StoreU(join(a2, a3), tag, out + half_block + i);
    hn::StoreU(join(b2, b3), tag, out + half_block + i + lanes);
  }
}

/// 52 random bits as the mantissa of a number in [1, 2), moved to the middle of its cell in (0, 1).
HWY_INLINE hn::Vec<Doubles> unit_interval(const std::uint64_t* words) {
  const Word bits =
      hn::Or(hn::ShiftRight<12>(hn::LoadU(Words(), words)), hn::Set(Words(), 0x3FF0000000000000U));
  return hn::Sub(hn::BitCast(Doubles(), bits), hn::Set(Doubles(), 1 - 0x1p-53));
}

/// The normals at the angle 2h, for |h| ≤ π/2. There Taylor's series of sin h and cos h need no
/// reduction of the range, and reach the last bit in 11 terms, or 7 in float.
template <class Tag>
HWY_INLINE void box_muller(Tag tag, hn::Vec<Tag> uniform, hn::Vec<Tag> h, hn::TFromD<Tag>* x,
                           hn::TFromD<Tag>* y) {
  using Real = hn::TFromD<Tag>;
  constexpr int terms = sizeof(Real) == 8 ? 11 : 7;
  static constexpr auto inverse_factorials = [] {
    std::array<Real, 2 * terms> all{};
    double factorial = 1;
    for (int k = 0; k < 2 * terms; factorial *= ++k) all.at(k) = static_cast<Real>(1 / factorial);
    return all;
  }();
  const auto square = hn::Mul(h, h);
  auto sine = hn::Zero(tag);
  auto cosine = sine;
  HWY_UNROLL(11)
  for (int k = terms - 1; k >= 0; --k) {
    sine = hn::NegMulAdd(square, sine, hn::Set(tag, inverse_factorials[2 * k + 1]));
    cosine = hn::NegMulAdd(square, cosine, hn::Set(tag, inverse_factorials[2 * k]));
  }
  sine = hn::Mul(sine, h);
  const auto radius = hn::Sqrt(hn::Mul(hn::Set(tag, -2), hn::Log(tag, uniform)));
  const auto twice = hn::Mul(hn::Add(radius, radius), sine);
  hn::StoreU(hn::NegMulAdd(twice, sine, radius), tag, x);
  hn::StoreU(hn::Mul(twice, cosine), tag, y);
}

void to_uniforms(const std::uint64_t* words, double* out) {
  for (std::size_t i = 0; i < Stream::block_words; i += hn::Lanes(Doubles())) {
    hn::StoreU(unit_interval(words + i), Doubles(), out + i);
  }
}

void to_double_normals(const std::uint64_t* words, double* out) {
  const Doubles tag;
  for (std::size_t i = 0; i < half_block; i += hn::Lanes(tag)) {
    const auto turn = unit_interval(words + half_block + i);
    box_muller(tag, unit_interval(words + i),
               hn::Mul(hn::Sub(turn, hn::Set(tag, 0.5)), hn::Set(tag, std::numbers::pi)), out + i,
               out + half_block + i);
  }
}

void to_float_normals(const std::uint64_t* words, float* out) {
  const Floats tag;
  const hn::RebindToSigned<Floats> integers;
  std::array<std::int32_t, 2 * Stream::block_words> halves;  // NOLINT(*-member-init)
  hwy::CopyBytes<sizeof halves>(words, halves.data());
  for (std::size_t i = 0; i < Stream::block_words; i += hn::Lanes(tag)) {
    const auto size = hn::And(hn::LoadU(integers, &halves[i]), hn::Set(integers, 0x7FFFFFFF));
    const auto turn = hn::LoadU(integers, &halves[Stream::block_words + i]);
    box_muller(
        tag, hn::MulAdd(hn::ConvertTo(tag, size), hn::Set(tag, 0x1p-31F), hn::Set(tag, 0x1p-32F)),
        hn::Mul(hn::ConvertTo(tag, turn), hn::Set(tag, std::numbers::pi_v<float> * 0x1p-32F)),
        out + i, out + Stream::block_words + i);
  }
}

/// One round of Marsaglia and Tsang's method for twice a gamma variable of shape >= 1, in place of
/// the normals x. With D = shape - 1/3 and t = x/sqrt(9D), it accepts D(1+t)^3 if
/// log u < x^2/2 + D(3(log(1+t) - t) - 3t^2 - t^3). That bound is at least -(3/4) D t^4/min(1,
/// 1+t), which at a large shape nearly always spares the logarithms. Returns how many were
/// accepted, which come first.
std::size_t to_chi_squares(double shape, const double* uniforms, double* x) {
  const Doubles tag;
  const auto one = hn::Set(tag, 1);
  const auto three = hn::Set(tag, 3);
  const auto size = hn::Set(tag, shape - 1.0 / 3);
  const auto scale = hn::Set(tag, 1 / std::sqrt(9 * shape - 3));
  std::size_t count = 0;
  for (std::size_t i = 0; i < Stream::block_words; i += hn::Lanes(tag)) {
    const auto normal = hn::LoadU(tag, x + i);
    const auto u = hn::LoadU(tag, uniforms + i);
    const auto t = hn::Max(hn::Mul(normal, scale), hn::Set(tag, 0x1p-52 - 1));
    const auto square = hn::Mul(t, t);
    const auto root = hn::Add(one, t);
    const auto value = hn::Mul(hn::Mul(hn::Add(size, size), root), hn::Mul(root, root));
    if (hn::AllTrue(tag, hn::Lt(hn::Mul(hn::Mul(square, square), hn::Set(tag, 0.75 * shape)),
                                hn::Mul(hn::Sub(one, u), hn::Min(one, root))))) {
      hn::StoreU(value, tag, x + count);
      count += hn::Lanes(tag);
      continue;
    }
    const auto curve =
        hn::MulSub(three, hn::Sub(hn::Log1p(tag, t), t), hn::Mul(square, hn::Add(three, t)));
    const auto accepted =
        hn::Lt(hn::Log(tag, u),
               hn::MulAdd(size, curve, hn::Mul(hn::Mul(normal, normal), hn::Set(tag, 0.5))));
    hn::StoreU(hn::Compress(value, accepted), tag, x + count);
    count += hn::CountTrue(tag, accepted);
  }
  return count;
}

}  // namespace
}  // namespace gegen::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gegen::sim {
namespace {

HWY_EXPORT(philox_block);
HWY_EXPORT(to_uniforms);
HWY_EXPORT(to_double_normals);
HWY_EXPORT(to_float_normals);
HWY_EXPORT(to_chi_squares);

}  // namespace

template <class T, class Fill>
void Stream::fill_blocks(std::span<T> out, Fill fill) {
  constexpr std::size_t size = block_words * sizeof(std::uint64_t) / sizeof(T);
  alignas(64) std::array<std::uint64_t, block_words> block;  // NOLINT(*-member-init)
  for (std::size_t done = 0; done < out.size(); done += size) {
    HWY_DYNAMIC_DISPATCH(philox_block)(seed_, id_, position_++, block.data());
    if (done + size <= out.size()) {
      fill(block.data(), &out[done]);
    } else {
      std::array<T, size> last;  // NOLINT(*-member-init)
      fill(block.data(), last.data());
      std::copy_n(last.begin(), out.size() - done, &out[done]);
    }
  }
}

Stream Stream::fork(std::uint64_t label) const {
  // Philox under another key serves as the hash of (id, label).
  std::array<std::uint64_t, block_words> block{};
  HWY_DYNAMIC_DISPATCH(philox_block)(~label, id_, 0, block.data());
  return {seed_, block[0]};
}

void Stream::words(std::span<std::uint64_t> out) {
  fill_blocks(out, [](const std::uint64_t* block, std::uint64_t* to) {
    std::copy_n(block, block_words, to);
  });
}

void Stream::uniforms(std::span<double> out) {
  fill_blocks(out, HWY_DYNAMIC_DISPATCH(to_uniforms));
}

void Stream::normals(std::span<double> out) {
  fill_blocks(out, HWY_DYNAMIC_DISPATCH(to_double_normals));
}

void Stream::normals(std::span<float> out) {
  fill_blocks(out, HWY_DYNAMIC_DISPATCH(to_float_normals));
}

void Stream::chi_squares(std::span<double> out, double freedom) {
  if (freedom == 0) {
    std::ranges::fill(out, 0);
    return;
  }
  if (freedom < 2) {  // Gamma(a) = Gamma(a + 1) U^(1/a)
    chi_squares(out, freedom + 2);
    for (double& value : out) value *= std::pow(uniform(), 2 / freedom);
    return;
  }
  std::array<double, block_words> candidates;  // NOLINT(*-member-init)
  std::array<double, block_words> levels;      // NOLINT(*-member-init)
  for (std::size_t done = 0; done < out.size();) {
    normals(candidates);
    uniforms(levels);
    const std::size_t count = std::min(
        out.size() - done,
        HWY_DYNAMIC_DISPATCH(to_chi_squares)(freedom / 2, levels.data(), candidates.data()));
    std::copy_n(candidates.begin(), count, &out[done]);
    done += count;
  }
}

double Stream::uniform() { return (static_cast<double>((*this)() >> 12U) + 0.5) * 0x1p-52; }

Stream::result_type Stream::operator()() {
  if (spare_count_ == 0) {
    words(spare_);
    spare_count_ = block_words;
  }
  return spare_[--spare_count_];
}

}  // namespace gegen::sim
#endif
