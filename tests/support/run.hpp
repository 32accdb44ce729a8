// Loading and running a model in a line or two.
#pragma once

#include <memory>

#include "analysis/load.hpp"

namespace nupi {
struct Program;
}

namespace nupi::test {

std::string render_all(const Loaded& loaded);

// These throw the rendered errors if there are any.
Model load_model(const Input& input, const LoadOptions& options = {});
Model model_from_text(const std::string& text, const LoadOptions& options = {});

struct RunBounds {
  std::optional<std::uint64_t> steps;
  std::optional<double> until;
};

struct Run {
  std::string end;  // done, deadlock, steps, time or error.
  std::uint64_t steps = 0;
  double time = 0;
  std::vector<std::string> output;
  std::optional<Diagnostic> fault;

  // "done: first line; second line", with the numbers of private names left out, as the reference has it.
  [[nodiscard]] std::string outcome() const;
};

// Compiles a model once, for any number of runs.
class Runner {
 public:
  explicit Runner(Model model);

  // A run that takes all the steps that it may ends in "steps", whatever could come next.
  [[nodiscard]] Run run(std::uint64_t seed, const RunBounds& bounds = {}) const;
  [[nodiscard]] const Model& model() const { return *model_; }

 private:
  std::shared_ptr<const Model> model_;
  std::shared_ptr<const Program> program_;
};

}  // namespace nupi::test
