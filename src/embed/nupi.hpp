// nupi for C++ programs: load a model, then run it, step through it or verify it. This header needs only the
// standard library, and is the only one that is installed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// The CMake package defines this as the folder of the installed .pi library.
#ifndef NUPI_LIBRARY
#define NUPI_LIBRARY ""
#endif

namespace nupi::api {

// A model that does not load, or an error while it runs. The message is the one that the command would print.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Source {
  std::string path;
  std::optional<std::string> text;    // In place of the file's.
  std::vector<std::string> settings;  // NAME=VALUE, as for -D.
  // Where an import is sought when it is not beside its importer.
  std::string library = NUPI_LIBRARY;  // NOLINT(readability-redundant-string-init): find_package sets it.
};

// One run. After an Error it is good only for `steps`, `time` and `output`.
class Run {
 public:
  explicit Run(const Source& source, std::uint64_t seed = 1);
  Run(Run&& other) noexcept;
  Run& operator=(Run&& other) noexcept;
  ~Run();

  // Takes random steps up to these totals. Returns "done", "deadlock", "steps" or "time".
  std::string run(std::uint64_t most_steps = UINT64_MAX, std::optional<double> until = std::nullopt);
  // The first of the steps that can come next, in words and in source order.
  std::vector<std::string> enabled(std::size_t most = 100);
  // Takes one of those, counted from 0. Throws std::out_of_range if there is none such.
  void take(std::uint64_t index);

  [[nodiscard]] std::uint64_t steps() const;
  [[nodiscard]] double time() const;
  // The lines logged so far. Clear it to keep a long run's memory flat.
  std::vector<std::string>& output();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Result {
  std::string name;
  std::string verdict;  // "holds", "fails" or "unknown".
  bool vacuous = false;
  std::vector<std::string> trace;  // The steps of the counterexample or witness.
};

// Checks the CTL formulas, or the model's own properties if none is given.
std::vector<Result> verify(const Source& source, const std::vector<std::string>& formulas = {},
                           std::uint64_t max_states = UINT64_MAX, unsigned jobs = 1);

}  // namespace nupi::api
