#include "core/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>
#include <utility>

#include "core/c_locale.hpp"
#include "core/control.hpp"
#include "gegen/errors.hpp"

namespace gegen {
namespace {

constexpr int first_own_descriptor = STDERR_FILENO + 1;
constexpr mode_t mode_of_new_files = 0666;  // less the umask

using FileStatus = struct stat;

[[noreturn]] void refuse_file(const char* action, const std::string& path) {
  const std::string reason = errno == EISDIR ? "it is a folder" : system_reason(errno);
  throw InputError(std::string("cannot ") + action + " " + path + ": " + reason);
}

std::optional<FileStatus> status_of(const std::string& path) {
  FileStatus status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

/// The standard output or error, if it goes to this file.
std::optional<int> standard_stream_at(const std::string& path) {
  const auto named = status_of(path);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    if (FileStatus own{}; named && fstat(stream, &own) == 0 && own.st_dev == named->st_dev &&
                          own.st_ino == named->st_ino &&
                          (fcntl(stream, F_GETFL) & O_ACCMODE) != O_RDONLY)
      return stream;
  return std::nullopt;
}

/// A standard stream is shared. Opened again it would have a position of its own, and what is
/// printed later would overwrite what is added now.
Descriptor open_to_append(const std::string& path) {
  if (const auto stream = standard_stream_at(path))
    return Descriptor(fcntl(*stream, F_DUPFD_CLOEXEC, first_own_descriptor));
  return Descriptor(
      open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, mode_of_new_files));
}

/// Throws unless a read or write that has failed was only cut short by a signal.
void require_retry(const char* action, const std::string& path) {
  if (errno != EINTR) refuse_file(action, path);
  checkpoint();
}

void write_all(const Descriptor& file, std::string_view text, const std::string& path) {
  while (!text.empty()) {
    const ssize_t count = write(file.number(), text.data(), text.size());
    if (count < 0) {
      require_retry("write", path);
    } else {
      text.remove_prefix(static_cast<std::size_t>(count));
    }
  }
}

/// Where a chain of symbolic links ends, though no file may be there yet. It must not be a loop.
std::string end_of_links(std::filesystem::path path) {
  for (;;) {
    std::error_code is_no_link;
    const auto next = std::filesystem::read_symlink(path, is_no_link);
    if (is_no_link) return path;
    path = path.parent_path() / next;
  }
}

void take_permissions(const Descriptor& file, const FileStatus& from) {
  // Only root can give a file away, and some file systems have no modes.
  constexpr auto same_owner = static_cast<uid_t>(-1);
  [[maybe_unused]] const bool has_group = fchown(file.number(), from.st_uid, from.st_gid) == 0 ||
                                          fchown(file.number(), same_owner, from.st_gid) == 0;
  fchmod(file.number(), from.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
}

}  // namespace

std::string read_file(const std::string& path, std::size_t most) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  if (file.number() < 0) refuse_file("read", path);
  std::string text;
  std::string buffer(std::size_t{1} << 16U, '\0');
  while (const ssize_t count = read(file.number(), buffer.data(), buffer.size())) {
    if (count < 0) {
      require_retry("read", path);
    } else if (text.append(buffer, 0, static_cast<std::size_t>(count)).size() > most) {
      throw InputError(path + " is larger than the limit of " + std::to_string(most >> 20U) +
                       " MB");
    }
  }
  return text;
}

void write_file(const std::string& path, std::string_view content) {
  if (is_stream(path)) return GrowingFile(path).append(content);
  // A rename would pass over a file's protection.
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) refuse_file("write", path);
  const auto former = status_of(path);
  const std::string target = end_of_links(path);
  const std::string copy = target + ".part" + std::to_string(std::random_device()());
  Descriptor file(open(copy.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                       former ? S_IRUSR | S_IWUSR : mode_of_new_files));
  if (file.number() < 0) refuse_file("write", path);
  try {
    if (former) take_permissions(file, *former);
    write_all(file, content, path);
    if (!file.close() || std::rename(copy.c_str(), target.c_str()) != 0) refuse_file("write", path);
  } catch (...) {
    unlink(copy.c_str());
    throw;
  }
}

bool is_stream(const std::string& path) {
  std::error_code unknown;
  return std::filesystem::is_other(path, unknown) || standard_stream_at(path);
}

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0 || number >= first_own_descriptor) return;
  number_ = fcntl(number, F_DUPFD_CLOEXEC, first_own_descriptor);
  ::close(number);
}

Descriptor::~Descriptor() { close(); }

bool Descriptor::close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

GrowingFile::GrowingFile(std::string path)
    : path_(std::move(path)), is_stream_(gegen::is_stream(path_)), file_(open_to_append(path_)) {
  if (file_.number() < 0) refuse_file("write", path_);
  // Any other failure says that there are no locks here, as on some mounts of Lustre and NFS.
  if (!is_stream_ && flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw InputError(path_ + " is being written by another run");
}

bool GrowingFile::is_empty() const { return is_stream_ || lseek(file_.number(), 0, SEEK_END) == 0; }

std::string GrowingFile::contents() const {
  return is_empty() ? "" : read_file(path_, std::size_t{1} << 30U);
}

void GrowingFile::append(std::string_view text) { write_all(file_, text, path_); }

void GrowingFile::truncate(std::size_t size) {
  if (ftruncate(file_.number(), static_cast<off_t>(size)) != 0) refuse_file("write", path_);
}

void GrowingFile::close() {
  // A child that was forked meanwhile shares the lock, and would keep it.
  if (!is_stream_ && file_.number() >= 0) flock(file_.number(), LOCK_UN);
  file_.close();
}

}  // namespace gegen
