#pragma once

namespace gegen {

/// Keeps other threads out of BLAS and LAPACK while it lives. The serial OpenBLAS hands out its
/// work buffers without a lock, so two threads would share one. Routines on vectors alone use no
/// buffer.
class BlasTurn {
 public:
  BlasTurn();
  BlasTurn(const BlasTurn&) = delete;
  BlasTurn& operator=(const BlasTurn&) = delete;
  ~BlasTurn();
};

}  // namespace gegen
