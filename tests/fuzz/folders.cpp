// A result folder, as its manifest, a NUL and its journal. It is merged and reported.
#include <boost/endian/conversion.hpp>

#include "experiment/batch.hpp"
#include "experiment/journal.hpp"
#include "experiment/merge.hpp"
#include "experiment/report/report.hpp"
#include "experiment/sweep.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/targets.hpp"
#include "support/files.hpp"

namespace nupi::fuzz {
namespace {

// Mends each entry's checksum, which no mutation would get past.
std::string sealed(std::string journal) {
  auto* bytes = reinterpret_cast<unsigned char*>(journal.data());
  for (std::size_t at = kJournalHeader.size(); at + 8 <= journal.size();) {
    const std::size_t size = boost::endian::load_little_u32(bytes + at);
    if (size > journal.size() - at - 8) break;
    boost::endian::store_little_u32(bytes + at + 4,
                                    journal_checksum({reinterpret_cast<const char*>(bytes + at + 8), size}));
    at += 8 + size;
  }
  return journal;
}

std::string folder_of(const Experiment& experiment) {
  LoadOptions options{
      .with = {{"measures.pi", "measure a = ever(entered Job) measure b = first_time(at Rest)"}}};
  if (experiment.measures.empty()) options.with.clear();
  for (const Sweep& sweep : experiment.sweeps) options.settings.push_back(list_setting(sweep));
  const Folder folder(scratch_folder(), {experiment});
  run_batch(folder, *load_checked(subject(), options), {});
  return read_file(folder.file(kManifestFile)) + '\0' + read_file(folder.file(kJournalFile));
}

}  // namespace

bool read_folder(std::string_view bytes) {
  const std::filesystem::path shard = scratch_folder();
  std::ofstream(shard / kManifestFile, std::ios::binary) << take_until(bytes, '\0');
  std::ofstream(shard / kJournalFile, std::ios::binary) << sealed(std::string(bytes));
  try {
    const Shards shards({shard.string()});
    // A long series is legal, and only slow.
    if (shards.experiment().samples().value_or(0) > 100) return false;
    const Folder whole(shard / "whole", {shards.experiment()});
    shards.join(whole);
    const Summary summary = write_tables(whole);
    report_html(whole.experiment(), whole.shard(), summary);
    summary_table(whole.experiment(), summary, 10);
    return true;
  } catch (const ExperimentError&) {
    return false;
  }
}

Seeds folder_seeds() {
  Experiment experiment{.version = "1", .files = {{"m.pi", "def Main = 0"}}, .runs = 3, .steps = 20};
  Seeds seeds{folder_of(experiment)};
  experiment.measures = {"a", "b"};
  experiment.sample = 0.5;
  seeds.push_back(folder_of(experiment));
  experiment.sweeps = {{"N", {"1", "2"}}, {"mode", {"a", "1 div 0"}}};
  experiment.until = 1;
  seeds.push_back(folder_of(experiment));
  experiment.sweeps.pop_back();
  experiment.precision = {0.5, 0};
  seeds.push_back(folder_of(experiment));
  return seeds;
}

}  // namespace nupi::fuzz
