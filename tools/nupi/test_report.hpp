// What `nupi test` has found, as text, JSON and JUnit XML.
#pragma once

#include <map>

#include "exit_status.hpp"
#include "logic/scenario/trial.hpp"

namespace nupi::cli {

// One test, or a file that did not load, in a form that outlives its model.
struct TestEntry {
  std::string file;
  std::uint32_t line = 0;
  std::string name;
  std::string goal;
  TestVerdict verdict = TestVerdict::Error;
  double seconds = 0;
  std::string summary;  // "12 states"
  std::string details;  // Whole lines.
  Json json;
};

// `trace` is the file that the result's trace was written to, if any.
TestEntry entry_of(const Model& model, const Test& test, const TestResult& result, double seconds,
                   const std::optional<std::string>& trace);
TestEntry entry_of_unloaded(const std::string& path, const Diagnostics& diagnostics, const Sources& sources);
std::string entry_text(const TestEntry& entry, bool colour);

class TestReport {
 public:
  std::vector<TestEntry> entries;

  // A branch that several files test is reached if any of them reaches it.
  void add_branches(const TestBench& bench);

  [[nodiscard]] ExitStatus status() const;
  // "5 passed, 1 failed"
  [[nodiscard]] std::string totals() const;
  // Lists at most so many of the branches that were not reached.
  [[nodiscard]] std::string coverage_text(std::size_t most) const;
  [[nodiscard]] Json json() const;
  [[nodiscard]] std::string junit() const;

 private:
  using Key =
      std::tuple<std::string, std::uint32_t, bool>;  // The real path, the offset, and whether it is an arm.
  struct Branch {
    std::string file;
    Position position;
    std::string definition;
    std::string text;
    const Branch* parent = nullptr;
    bool reached = false;
  };

  // Without those that only follow another such.
  [[nodiscard]] std::vector<const Branch*> unreached() const;
  [[nodiscard]] std::size_t reached() const;

  std::map<Key, Branch> branches_;
};

}  // namespace nupi::cli
