#include "experiment/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "support/files.hpp"

namespace nupi {
namespace {

namespace fs = std::filesystem;

int open_folder(const fs::path& path) {
  make_folder(path);
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) return descriptor;
  throw FileError(
      fmt::format("cannot open the folder {}: {}", path.string(), std::generic_category().message(errno)));
}

std::string shard_text(Shard shard) {
  return shard.count == 1 ? "the whole" : fmt::format("shard {}/{}", shard.index, shard.count);
}

}  // namespace

// Some cluster file systems have no locks, which is no reason to refuse.
Folder::Lock::Lock(const fs::path& folder) : descriptor_(open_folder(folder)) {
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  ::close(descriptor_);
  throw ExperimentError(fmt::format("another nupi is writing to {}", folder.string()));
}

Folder::Lock::~Lock() { ::close(descriptor_); }

Folder::Folder(fs::path path, Manifest manifest)
    : path_(std::move(path)), manifest_(std::move(manifest)), lock_(path_) {
  if (fs::exists(file(kManifestFile))) {
    resume();
  } else {
    begin();
  }
  // From here on the stored form counts, so that a resumed or merged batch reports what the first would have.
  manifest_ = read_manifest(file(kManifestFile));
}

void Folder::begin() const {
  for (const char* name : {kJournalFile, kRunsFile, kSummaryFile, kSeriesFile, kErrorsFile, kReportFile}) {
    if (!fs::exists(file(name))) continue;
    throw ExperimentError(
        fmt::format("{} already holds a {}, from an unknown experiment; choose another --out, or remove it",
                    path_.string(), name));
  }
  write_file(file(kManifestFile), manifest_text(manifest_));
}

void Folder::resume() {
  const Manifest stored = read_manifest(file(kManifestFile));
  if (const auto what = difference(stored.experiment, manifest_.experiment)) {
    throw ExperimentError(fmt::format(
        "{} holds a different experiment: it differs in {}. It was made by\n  {}\nChoose another --out, or "
        "remove that folder.",
        path_.string(), *what, stored.experiment.command));
  }
  if (stored.shard != manifest_.shard) {
    throw ExperimentError(
        fmt::format("{} holds {} of this experiment, not {}; each needs a folder of its own", path_.string(),
                    shard_text(stored.shard), shard_text(manifest_.shard)));
  }
  // What a FileWriter leaves when it is killed.
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(".nupi-") && name.ends_with(".tmp")) fs::remove(entry);
  }
}

}  // namespace nupi
