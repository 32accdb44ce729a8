#include "program/calculator.hpp"

#include "program/run_code.hpp"

namespace nupi {

struct Calculator::Sink {
  Calculator& calculator;

  [[nodiscard]] Evaluator& evaluator() const { return calculator.evaluator_; }
  void poll() const {
    calculator.tidy(true);
    Limits().check(calculator.evaluator_.bytes_held());
  }
  [[nodiscard]] Value now() const {
    if (!calculator.now) throw ValueError("no-clock", "'now' has no value outside a run");
    return calculator.heap().number(*calculator.now);
  }

  static void compare(const Instruction& /*comparison*/, Value /*left*/, Value /*right*/) {}

  // An expression holds no process, so none of these is ever called.
  static void set_rate(NameId /*name*/, double /*rate*/) {}
  static void enter(DefinitionId /*definition*/, std::span<const Value> /*arguments*/) {}
  static bool hears_message() { return false; }
  static bool post() { return false; }
  static Value draw(Distribution /*distribution*/) { return {}; }
  static void wait(SiteId /*site*/, const Operand* /*list*/, const Value* /*registers*/) {}
  template <Op kOp, unsigned kForm>
  static bool wait_simply(const Instruction& /*wait*/, Operands /*operands*/) {
    return false;
  }
  static void split() {}
  static void begin_choice() {}
  static void end_branch() {}
  static void end_choice() {}
  static void begin_sequence() {}
  static bool end_sequence(SiteId /*site*/, Operands /*operands*/) { return false; }
  static void begin_copy(SiteId /*site*/, Operands /*operands*/) {}
  static void end_copy() {}
};

Value Calculator::call(Address entry, std::span<const Value> arguments) {
  std::ranges::copy(arguments, evaluator_.arguments());
  evaluator_.begin_step();
  evaluator_.run(Sink{*this}, entry);
  return evaluator_.arguments()[0];
}

void Calculator::tidy(bool running) {
  constexpr std::size_t kSlack = std::size_t{32} << 20U;
  if (heap().bytes_in_use() > 2 * kept_bytes_ + kSlack) collect(running);
}

void Calculator::collect(bool running) {
  Buffer<NameId> found;
  evaluator_.mark(running, found);
  for (const Value value : held) heap().mark(value, found);
  heap().sweep();
  kept_bytes_ = heap().bytes_in_use();
}

}  // namespace nupi
