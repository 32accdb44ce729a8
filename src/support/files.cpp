#include "support/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

namespace nupi {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path, int error) {
  throw FileError(
      fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(error)));
}

void check_size(std::uintmax_t bytes, const fs::path& path) {
  if (bytes <= kMaxFileBytes) return;
  throw FileError(fmt::format("cannot read {}: it is larger than the limit of {} MiB", path.string(),
                              kMaxFileBytes >> 20U));
}

std::string read_stream(std::FILE* stream, const fs::path& path, std::size_t expected_bytes) {
  std::string text;
  text.reserve(expected_bytes);
  std::array<char, std::size_t{1} << 14U> block{};
  while (std::feof(stream) == 0) {
    const std::size_t bytes = std::fread(block.data(), 1, block.size(), stream);
    if (std::ferror(stream) != 0) fail("read", path, errno);
    check_size(text.size() + bytes, path);
    text.append(block.data(), bytes);
  }
  return text;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!stream) fail("read", path, errno);
  std::error_code no_size;
  const std::uintmax_t bytes = fs::file_size(path, no_size);
  if (!no_size) check_size(bytes, path);
  return read_stream(stream.get(), path, no_size ? 0 : bytes);
}

std::string read_standard_input() { return read_stream(stdin, "standard input", 0); }

FileWriter::FileWriter(fs::path path) : path_(std::move(path)) {
  static std::atomic<unsigned> serial = 0;
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (fs::is_regular_file(status) && ::access(path_.c_str(), W_OK) != 0) fail("write", path_, errno);
  if (!fs::exists(status) || fs::is_regular_file(status)) {
    target_ = fs::weakly_canonical(path_, error);
    if (error) fail("write", path_, error.value());
    temporary_ = target_.parent_path() / fmt::format(".nupi-{}-{}.tmp", ::getpid(), serial++);
  }
  stream_.open(temporary_.empty() ? path_ : temporary_, std::ios::binary);
  check();
  if (fs::is_regular_file(status)) fs::permissions(temporary_, status.permissions(), error);
}

FileWriter::~FileWriter() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void FileWriter::write(std::string_view text) {
  stream_ << text;
  check();
}

void FileWriter::commit() {
  stream_.close();
  check();
  if (temporary_.empty()) return;
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) fail("write", path_, error.value());
  temporary_.clear();
}

void FileWriter::check() const {
  if (stream_.fail()) fail("write", path_, errno);
}

void write_file(const fs::path& path, std::string_view text) {
  FileWriter writer(path);
  writer.write(text);
  writer.commit();
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail("make the folder", path, error.value());
}

}  // namespace nupi
