// The file in which runs are saved as they end. docs/formats.md describes it.
#pragma once

#include <filesystem>
#include <fstream>
#include <map>

#include "experiment/experiment.hpp"
#include "experiment/record.hpp"

namespace nupi {

inline constexpr std::string_view kJournalHeader = "nupi runs 2\n";

// Appends the bytes that stand for a record in a journal.
void append_entry(std::string& bytes, const RunRecord& record);
std::uint32_t journal_checksum(std::string_view bytes);

// Whether a run of this experiment could have left the record. The tables take that for granted.
bool fits(const RunRecord& record, const Experiment& experiment);

// A journal ends at its first entry that is torn or damaged. Members throw FileError.
class JournalReader {
 public:
  // Reads no further than `limit`. Otherwise it sees what is added to the file later.
  explicit JournalReader(std::filesystem::path path, std::uint64_t limit = UINT64_MAX);

  // From now on, records come without their samples and error, which is much quicker.
  void read_only_finals() { finals_only_ = true; }

  // The next record in the file, or false at its end.
  bool next(RunRecord& record);
  // The record of a task, or false if there is none. Each task may be sought once. Runs end nearly in order,
  // so a reader that seeks them in order has only a few to keep in mind.
  bool find(std::uint64_t task, RunRecord& record);
  // The bytes of the latest record.
  [[nodiscard]] std::string_view entry() const { return entry_; }
  // Just past what has been read, or 0 if the file has no header.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

 private:
  bool read_at(std::uint64_t offset, RunRecord& record);

  std::filesystem::path path_;
  std::ifstream stream_;
  std::uint64_t limit_;
  std::uint64_t size_ = 0;  // Of the file, when last asked.
  std::uint64_t offset_ = 0;
  std::uint64_t position_ = 0;                     // Of the stream.
  std::map<std::uint64_t, std::uint64_t> passed_;  // From tasks to offsets.
  std::string entry_;
  bool finals_only_ = false;
};

// Adds to a journal, or starts one. Members throw FileError.
class JournalWriter {
 public:
  // Keeps the first `size` bytes.
  JournalWriter(std::filesystem::path path, std::uint64_t size);

  void append(std::string_view entry);
  void flush();

 private:
  void check() const;

  std::filesystem::path path_;
  std::ofstream stream_;
};

}  // namespace nupi
