// Reading a file whole, and writing one whole or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace nupi {

inline constexpr std::size_t kMaxFileBytes = std::size_t{256} << 20U;

// Its message names the file and the cause.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Both throw FileError, also past kMaxFileBytes.
std::string read_file(const std::filesystem::path& path);
std::string read_standard_input();

// Streams to a temporary file, which takes the place of `path` at commit() and is otherwise removed.
// A device or a pipe cannot be replaced, so it is written directly. Every member may throw FileError.
class FileWriter {
 public:
  explicit FileWriter(std::filesystem::path path);
  FileWriter(const FileWriter&) = delete;
  FileWriter(FileWriter&&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;
  FileWriter& operator=(FileWriter&&) = delete;
  ~FileWriter();

  void write(std::string_view text);
  // For code that writes to streams. A failure shows at the next write() or commit().
  std::ostream& stream() { return stream_; }
  void commit();

 private:
  void check() const;

  std::filesystem::path path_;
  std::filesystem::path target_;     // `path_`, with links followed.
  std::filesystem::path temporary_;  // Empty when there is nothing to remove.
  std::ofstream stream_;
};

void write_file(const std::filesystem::path& path, std::string_view text);

// With the folders above it, unless it is there already. Throws FileError.
void make_folder(const std::filesystem::path& path);

}  // namespace nupi
