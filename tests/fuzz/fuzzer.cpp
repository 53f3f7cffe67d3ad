#include <cstdint>

#include "fuzz/properties.hpp"

/// libFuzzer's entry. The build sets GEGEN_PROPERTY to one of the checks.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  gegen::fuzz::GEGEN_PROPERTY(std::string(bytes, bytes + size));
  return 0;
}
