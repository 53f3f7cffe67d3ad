#pragma once

#include <cstddef>
#include <functional>

namespace gegen::sim {

/// The threads that this process may use: what `--threads 0` stands for.
[[nodiscard]] int available_threads();

/// Calls body(0), ..., body(count - 1) on up to `threads` threads (0: all), starting them in order.
/// The first exception stops further calls and is rethrown. For a result that is free of the number
/// of threads, let call i draw from its own stream and write to its own slot.
/// Loops within loops share the threads of the current call, which are at most available_threads().
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& body);

/// Throws InputError, with the size, if `bytes` is more than the memory this process can have.
void require_memory(double bytes);

/// The machine's memory, or the limit of the process or of its control groups where that is lower.
[[nodiscard]] double available_memory();

}  // namespace gegen::sim
