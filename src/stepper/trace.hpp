// Trace files: JSON Lines, with a header and then one record to a line. docs/formats.md has the format.
#pragma once

#include "stepper/record.hpp"
#include "support/files.hpp"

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
};

// The file appears, whole, at commit(). Every member may throw FileError.
class TraceWriter {
 public:
  TraceWriter(const std::filesystem::path& path, const TraceHeader& header);

  void write(const Record& record) { file_.write(to_json(record).dump() + '\n'); }
  void commit() { file_.commit(); }

 private:
  FileWriter file_;
};

}  // namespace nupi
