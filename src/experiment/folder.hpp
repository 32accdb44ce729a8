// A result folder. docs/formats.md describes its files.
#pragma once

#include "experiment/manifest.hpp"

namespace nupi {

inline constexpr const char* kManifestFile = "experiment.json";
inline constexpr const char* kJournalFile = "runs.journal";
inline constexpr const char* kRunsFile = "runs.csv";
inline constexpr const char* kSummaryFile = "summary.csv";
inline constexpr const char* kSeriesFile = "series.csv";
inline constexpr const char* kErrorsFile = "errors.csv";
inline constexpr const char* kReportFile = "report.html";

// The right to write one shard of one experiment into a folder, for as long as this object lives.
class Folder {
 public:
  // Makes the folder if need be. Throws ExperimentError, having changed nothing, if it holds other results
  // or another process is writing to it.
  Folder(std::filesystem::path path, Manifest manifest);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path file(const char* name) const { return path_ / name; }
  [[nodiscard]] const Experiment& experiment() const { return manifest_.experiment; }
  [[nodiscard]] Shard shard() const { return manifest_.shard; }

 private:
  class Lock {
   public:
    explicit Lock(const std::filesystem::path& folder);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    int descriptor_;
  };

  void begin() const;
  void resume();

  std::filesystem::path path_;
  Manifest manifest_;
  Lock lock_;
};

}  // namespace nupi
