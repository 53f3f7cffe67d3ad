#pragma once

#include <string>
#include <string_view>

namespace gegen {

/// The bytes of a file. Throws InputError with the system's reason, or if there are over `most`.
[[nodiscard]] std::string read_file(const std::string& path, std::size_t most);

/// Writes the file whole or not at all, by renaming a finished copy over it.
/// Throws InputError with the system's reason, such as a full disk.
void write_file(const std::string& path, std::string_view content);

}  // namespace gegen
