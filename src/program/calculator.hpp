// Evaluates expressions outside any run: params, rates, and the constants of properties.
#pragma once

#include "program/evaluator.hpp"

namespace nupi {

class Calculator {
 public:
  explicit Calculator(const Program& program) : evaluator_(program) {}

  // Runs a query or other function. Its result lives until the next call. Throws RunError.
  Value call(Address entry, std::span<const Value> arguments);
  // Frees all but the program's constants and `held`; `tidy` does so only if much has been made.
  void collect() { collect(false); }
  void tidy(bool running = false);
  Heap& heap() { return evaluator_.heap; }

  std::optional<double> now;  // For a measure, the time in its run.
  std::vector<Value> held;

 private:
  struct Sink;
  void collect(bool running);

  Evaluator evaluator_;
  std::size_t kept_bytes_ = 0;
};

}  // namespace nupi
