#pragma once

#include <string>
#include <string_view>

/// Files by name. Each function throws InputError with the system's reason, such as a full disk.
namespace gegen {

/// The bytes of a file. Also throws if there are over `most`.
[[nodiscard]] std::string read_file(const std::string& path, std::size_t most);

/// Writes the file whole or not at all, by renaming a finished copy over it. It keeps its mode, and
/// its owner and group where the system allows. A stream is written in place.
void write_file(const std::string& path, std::string_view content);

/// Whether this names a pipe or a device, or whatever the standard output or error goes to. These
/// can be added to, but not replaced or read back.
[[nodiscard]] bool is_stream(const std::string& path);

/// An open file, or none. Its number is never that of a standard stream, even if the host has
/// closed one: what is meant for that stream would land in the file.
class Descriptor {
 public:
  /// Takes over what open() returned. After a failure, errno says why.
  explicit Descriptor(int number);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  /// Negative for none.
  [[nodiscard]] int number() const { return number_; }
  /// False, with errno, if a write has failed that a network file system had put off.
  bool close();

 private:
  int number_;
};

/// A file or a stream to which one run adds its lines. A file is made if need be, and is locked
/// against other runs where its file system has locks.
class GrowingFile {
 public:
  explicit GrowingFile(std::string path);
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;
  ~GrowingFile() { close(); }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_stream() const { return is_stream_; }
  /// A stream counts as empty.
  [[nodiscard]] bool is_empty() const;
  [[nodiscard]] std::string contents() const;

  void append(std::string_view text);
  void truncate(std::size_t size);
  void close();

 private:
  std::string path_;
  bool is_stream_;
  Descriptor file_;
};

}  // namespace gegen
