#pragma once

// Arb's complex polynomials, which few files need.

#include "numeric/flint.hpp"

#if __FLINT_RELEASE >= 30000
#include <flint/acb_poly.h>
#else
#include <acb_poly.h>
#endif
