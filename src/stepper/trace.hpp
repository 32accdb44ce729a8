// Trace files: JSON Lines, with a header and then one record to a line. docs/formats.md has the format.
#pragma once

#include "stepper/record.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace nupi {

inline constexpr int kTraceVersion = 1;

// How the model was loaded and run.
struct TraceHeader {
  std::string model;
  std::vector<std::string> settings;  // NAME=VALUE
  std::vector<std::string> with;
  std::optional<std::string> main;
  std::uint64_t seed = 1;
  bool untimed = false;
  std::string from;  // The dialect; empty for .pi.
};

Json to_json(const TraceHeader& header);
Json to_json(const Record& record);
// The same as a line of a trace, with its end.
void append_line(std::string& out, const Record& record);

// The file appears, whole, at commit(). Every member may throw FileError.
class TraceWriter {
 public:
  TraceWriter(const std::filesystem::path& path, const TraceHeader& header);

  void write(const Record& record);
  void commit();

 private:
  FileWriter file_;
  std::string lines_;  // Not yet written.
};

// Its message starts with the file and the line.
class TraceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Reads one line at a time. Every member may throw TraceError.
class TraceReader {
 public:
  explicit TraceReader(const std::filesystem::path& path);

  [[nodiscard]] const TraceHeader& header() const { return header_; }
  std::optional<Record> next();
  // "file:line:1", of the latest record.
  [[nodiscard]] std::string place() const;

 private:
  bool read_line();

  std::filesystem::path path_;
  std::ifstream file_;
  std::string line_;
  std::uint64_t line_number_ = 0;
  TraceHeader header_;
};

}  // namespace nupi
