#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "report/figure.hpp"

namespace gegen::report {
namespace {

/// A file that only its owner can read, and that lives as long as this does.
class ScriptFile {
 public:
  explicit ScriptFile(const std::string& script) {
    std::error_code error;
    path_ = std::filesystem::absolute(std::filesystem::temp_directory_path(error) / "gegen-XXXXXX",
                                      error);
    const int descriptor = mkstemp(path_.data());
    if (descriptor >= 0 && close(descriptor) == 0 && (std::ofstream(path_) << script << std::flush))
      return;
    if (descriptor >= 0) unlink(path_.c_str());
    throw InputError("cannot write a temporary file for gnuplot");
  }
  ScriptFile(const ScriptFile&) = delete;
  ScriptFile& operator=(const ScriptFile&) = delete;
  ~ScriptFile() { unlink(path_.c_str()); }

  [[nodiscard]] std::string quoted_for_shell() const {
    return "'" + join(split(path_, "'"), "'\\''") + "'";
  }

 private:
  std::string path_;
};

}  // namespace

std::string run_gnuplot(const std::string& script) {
  const ScriptFile file(script);
  // The status follows the picture as a word, since pclose has none if the host ignores SIGCHLD.
  constexpr std::string_view drawn = "drawn";
  constexpr std::string_view missing = "missing";
  const std::string command = fmt::format(
      "if command -v gnuplot >/dev/null; then gnuplot --default-settings {} </dev/null && printf "
      "{}; "
      "else printf {}; fi",
      file.quoted_for_shell(), drawn, missing);
  // NOLINTNEXTLINE(bugprone-command-processor): the only variable part is the quoted file name.
  std::FILE* pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw InputError("cannot start gnuplot");
  std::string picture;
  std::array<char, 4096> buffer{};
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), pipe))
    picture.append(buffer.data(), count);
  pclose(pipe);
  if (picture == missing)
    throw InputError(
        "plots need the program gnuplot: install it, on Debian with apt install gnuplot-nox");
  if (!picture.ends_with(drawn)) throw InputError("gnuplot could not draw the plot");
  picture.resize(picture.size() - drawn.size());
  return picture;
}

}  // namespace gegen::report
