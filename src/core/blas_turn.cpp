#include "core/blas_turn.hpp"

#include <mutex>

#include "core/fork.hpp"

namespace gegen {
namespace {

std::mutex blas_mutex;
const FreeAfterFork<blas_mutex> blas_after_fork;

}  // namespace

BlasTurn::BlasTurn() { blas_mutex.lock(); }
BlasTurn::~BlasTurn() { blas_mutex.unlock(); }

}  // namespace gegen
