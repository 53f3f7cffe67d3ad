#include "core/blas_turn.hpp"

#include <mutex>

namespace gegen {
namespace {

std::mutex blas_mutex;

}  // namespace

BlasTurn::BlasTurn() { blas_mutex.lock(); }
BlasTurn::~BlasTurn() { blas_mutex.unlock(); }

}  // namespace gegen
