#include "cli/program.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

int main(int count, char** words) {
#ifdef __GLIBC__
  // These are the limits to which glibc would grow by itself. Until then it hands each freed matrix
  // back to the system, and faults the next one in page by page.
  constexpr int largest_block = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, largest_block);      // NOLINT(concurrency-mt-unsafe)
  mallopt(M_TRIM_THRESHOLD, 2 * largest_block);  // NOLINT(concurrency-mt-unsafe)
#endif
  return gegen::cli::run_program({words + 1, words + count});
}
