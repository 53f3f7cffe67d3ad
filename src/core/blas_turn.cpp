#include "core/blas_turn.hpp"

#include <mutex>

#include "core/fork.hpp"

extern "C" {
int openblas_get_num_threads();
void openblas_set_num_threads(int count);
}

namespace gegen {
namespace {

std::mutex blas_mutex;
const FreeAfterFork<blas_mutex> blas_after_fork;
int threads_of_host = 1;

}  // namespace

// A threaded OpenBLAS would round differently for each number of cores, and its threads would
// compete with gegen's own. It may serve the host too, which gets its setting back.
BlasTurn::BlasTurn() {
  blas_mutex.lock();
  threads_of_host = openblas_get_num_threads();
  if (threads_of_host > 1) openblas_set_num_threads(1);
}

BlasTurn::~BlasTurn() {
  if (threads_of_host > 1) openblas_set_num_threads(threads_of_host);
  blas_mutex.unlock();
}

}  // namespace gegen
