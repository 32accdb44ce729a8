// Joins the shards of an experiment.
#pragma once

#include "experiment/folder.hpp"

namespace nupi {

class Shards {
 public:
  // Throws ExperimentError unless the folders hold each shard of one experiment once, and all are finished.
  explicit Shards(const std::vector<std::string>& folders);

  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  // Writes the journal that one batch of the whole experiment would have left.
  void join(const Folder& into) const;

 private:
  Experiment experiment_;
  std::vector<std::filesystem::path> folders_;  // By shard.
};

}  // namespace nupi
