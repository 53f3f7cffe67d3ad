#pragma once

#include "numeric/flint.hpp"

#if __FLINT_RELEASE >= 30000
#include <flint/ca.h>
#include <flint/fexpr.h>
#include <flint/qqbar.h>
#else
// Calcium 0.4.1's inline functions assign void* without a cast, which C++ forbids.
#include <flint/fmpq_mpoly.h>
#include <flint/fmpz_mpoly.h>

namespace gegen::numeric {
struct AnyPointer {
  void* address;
  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
};
}  // namespace gegen::numeric

#define flint_malloc(size) (gegen::numeric::AnyPointer{(flint_malloc)(size)})
#define flint_realloc(old, size) (gegen::numeric::AnyPointer{(flint_realloc)(old, size)})
#include <calcium/ca.h>
#undef flint_malloc
#undef flint_realloc
#endif
