#include "experiment/merge.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include "experiment/journal.hpp"
#include "experiment/schedule.hpp"
#include "support/files.hpp"

namespace nupi {
namespace {

namespace fs = std::filesystem;

Manifest manifest_in(const fs::path& folder) {
  if (fs::exists(folder / kManifestFile)) return read_manifest(folder / kManifestFile);
  throw ExperimentError(fmt::format("{} is not a result folder: {}", folder.string(),
                                    fs::exists(folder) ? "it has no experiment.json" : "it does not exist"));
}

void check_all_present(const std::map<std::uint64_t, fs::path>& found, std::uint64_t count) {
  constexpr std::size_t kMostListed = 20;
  const std::uint64_t absent = count - found.size();
  if (absent == 0) return;
  std::vector<std::uint64_t> missing;
  for (std::uint64_t i = 0; i < count && missing.size() < kMostListed; ++i) {
    if (!found.contains(i)) missing.push_back(i);
  }
  throw ExperimentError(fmt::format("{} of the {} shards {} missing: {}{}", absent, count,
                                    absent == 1 ? "is" : "are", fmt::join(missing, ", "),
                                    absent > missing.size() ? ", ..." : ""));
}

// Each shard's journal is open at once, and the usual limit of 1024 files is less than a job array.
void allow_many_files() {
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

void for_each_run(const Experiment& experiment, const std::vector<fs::path>& folders,
                  const std::function<void(const RunRecord&)>& visit) {
  allow_many_files();
  std::vector<JournalReader> readers;
  readers.reserve(folders.size());
  for (const fs::path& folder : folders) readers.emplace_back(folder / kJournalFile);
  RunRecord record;
  const auto fetch = [&](std::uint64_t task) -> const RunRecord& {
    const std::uint64_t owner = Shard{0, folders.size()}.owner(experiment, task);
    if (!readers[owner].find(task, record)) {
      throw ExperimentError(fmt::format("shard {}/{}, in {}, is not finished; its own command will resume it",
                                        owner, folders.size(), folders[owner].string()));
    }
    if (!fits(record, experiment)) {
      throw ExperimentError(fmt::format("{} is damaged: its runs are not those that its {} describes",
                                        folders[owner].string(), kManifestFile));
    }
    visit(record);
    return record;
  };
  walk_schedule(experiment, {}, [](const Round& /*round*/) {}, fetch);
}

}  // namespace

Shards::Shards(const std::vector<std::string>& folders) {
  const Manifest first = manifest_in(folders.front());
  std::map<std::uint64_t, fs::path> found;
  for (const std::string& folder : folders) {
    const auto [experiment, shard] = manifest_in(folder);
    if (const auto what = difference(first.experiment, experiment)) {
      throw ExperimentError(
          fmt::format("{} and {} hold different experiments: they differ in {}", folders[0], folder, *what));
    }
    if (shard.count != first.shard.count) {
      throw ExperimentError(fmt::format("{} is one of {} shards, but {} is one of {}", folders[0],
                                        first.shard.count, folder, shard.count));
    }
    if (const auto [other, is_new] = found.emplace(shard.index, folder); !is_new) {
      throw ExperimentError(fmt::format("shard {}/{} is given twice: in {} and in {}", shard.index,
                                        shard.count, other->second.string(), folder));
    }
    if (shard.index == 0) experiment_ = experiment;
  }
  check_all_present(found, first.shard.count);
  for (const auto& [index, folder] : found) folders_.push_back(folder);
  for_each_run(experiment_, folders_, [](const RunRecord& /*record*/) {});
}

void Shards::join(const Folder& into) const {
  FileWriter journal(into.file(kJournalFile));
  journal.write(kJournalHeader);
  for_each_run(experiment_, folders_, [&](const RunRecord& record) {
    std::string entry;
    append_entry(entry, record);
    journal.write(entry);
  });
  journal.commit();
}

}  // namespace nupi
