#include "core/files.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <random>

#include "gegen/errors.hpp"

namespace gegen {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_in_place(const std::filesystem::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  return file ? std::error_code() : last_error();
}

}  // namespace

std::string read_file(const std::string& path, std::size_t most) {
  if (std::filesystem::is_directory(path))
    throw InputError("cannot read " + path + ": it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError("cannot read " + path + ": " + last_error().message());
  std::string text;
  std::string buffer(std::size_t{1} << 16U, '\0');
  while (file.read(buffer.data(), std::ssize(buffer)) || file.gcount() > 0) {
    text.append(buffer, 0, static_cast<std::size_t>(file.gcount()));
    if (text.size() > most)
      throw InputError(path + " is larger than the limit of " + std::to_string(most >> 20U) +
                       " MB");
  }
  return text;
}

void write_file(const std::string& path, std::string_view content) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::is_other(path, error)) {  // A pipe or device must not be replaced.
    error = write_in_place(path, content);
  } else {
    const fs::path target =
        fs::is_symlink(path, error) ? fs::weakly_canonical(path) : fs::path(path);
    const fs::path copy = target.string() + ".part" + std::to_string(std::random_device()());
    error = write_in_place(copy, content);
    if (!error) fs::rename(copy, target, error);
    std::error_code ignored;
    if (error) fs::remove(copy, ignored);
  }
  if (error) throw InputError("cannot write " + path + ": " + error.message());
}

}  // namespace gegen
