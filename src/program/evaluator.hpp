// The one evaluator. It takes a continuation through calls, conditions, `new` and `|` up to the next
// prefixes, and hands what it makes to a sink. It keeps its own stack, so depth costs only memory.
#pragma once

#include <atomic>

#include "program/program.hpp"
#include "program/run_error.hpp"

namespace nupi {

inline constexpr std::uint64_t kMaxCalls = 150'000'000;     // In one step.
inline constexpr std::uint64_t kMaxRounds = 1'000'000'000;  // Of `par`, `sum` and `for`, in one step.

// Three quarters of the memory that this process may use.
std::size_t default_memory_limit();

struct Limits {
  std::size_t memory = default_memory_limit();
  const std::atomic<bool>* interrupt = nullptr;

  [[nodiscard]] bool interrupted() const {
    return interrupt != nullptr && interrupt->load(std::memory_order_relaxed);
  }
  // Throws ValueError if the work must stop.
  void check(std::size_t bytes_held) const;
};

// The values of a list of operands.
struct Operands {
  const Operand* list;
  const Value* registers;
  const Value* constants;

  static Value read(Operand operand, const Value* registers, const Value* constants) {
    return operand >= 0 ? registers[operand] : constants[~std::ptrdiff_t{operand}];
  }
  Value operator[](std::size_t index) const { return read(list[index], registers, constants); }
  // The variables of a process are always in registers.
  [[nodiscard]] auto variables() const {
    return [*this](std::size_t index) { return registers[list[index]]; };
  }
};

// A sink gives its `evaluator()`, `Value now()`, and `void poll()`, which is called now and then in a long
// evaluation and may collect garbage or throw. It also carries out each Op from Rate onwards;
// Calculator::Sink has the list.
class Evaluator {
 public:
  explicit Evaluator(const Program& program);

  Heap heap;

  // Starts the counts of calls and rounds again.
  void begin_step() {
    calls_ = 0;
    rounds_ = 0;
  }
  // The first registers of the next `run`.
  Value* arguments() { return stack_.data(); }
  // The values of the latest output or draw.
  [[nodiscard]] std::span<const Value> message() const { return {message_.data(), message_size_}; }

  // Defined in run_code.hpp. Throws RunError. A function's result is left in arguments()[0].
  template <class Sink>
  void run(Sink sink, Address entry);

  // Marks the constants and, if an evaluation is under way, all that it holds.
  void mark(bool running, Buffer<NameId>& found);
  [[nodiscard]] std::size_t bytes_held() const {
    return heap.bytes_held() + stack_.bytes() + returns_.bytes() + items_.bytes();
  }

 private:
  static constexpr std::uint64_t kPollEvery = 4096;

  template <class Sink>
  class Handlers;

  [[noreturn]] void fail(const ValueError& error);

  void push_call(const Instruction* call) {
    const auto base = static_cast<std::size_t>(registers_ - stack_.data() + call->b);
    if (base + program_->registers > stack_.size()) [[unlikely]]
      stack_.resize(base + program_->registers);
    registers_ = stack_.data() + base;
    returns_.push_back(static_cast<Address>(call - code_));
  }
  // The instruction after the latest call, or null if there is no caller to go back to.
  const Instruction* go_back() {
    if (returns_.empty()) return nullptr;
    const Instruction* const call = code_ + returns_.pop_back();
    registers_ -= call->b;
    return call + 1;
  }

  // A loop is four registers: its count so far, its length, its first number or its list, and its item.
  void begin_range(Value* loop, Value first, Value last) const;
  void begin_each(Value* loop, Value list) const;
  bool next_round(Value* loop) {
    if (loop[0] == loop[1]) return false;
    const std::int64_t done = loop[0].as_small();
    loop[0] = Value::small(done + 1);
    loop[3] = loop[2].is_list() ? heap.items(loop[2])[static_cast<std::size_t>(done)]
                                : heap.whole(heap.as_whole(loop[2]) + done);
    return true;
  }

  std::span<const Value> push_values(Operands operands, std::int32_t count) {
    Value* const first = items_.extend(static_cast<std::size_t>(count));
    for (std::int32_t i = 0; i < count; ++i) first[i] = operands[i];
    return {first, items_.end()};
  }
  void pop_values(std::int32_t count) { items_.truncate(items_.size() - static_cast<std::size_t>(count)); }
  Value end_list(Value start);
  bool ordered(const Instruction& jump, Value left, Value right);
  void check_counts() const;
  void shrink_stack();

  const Program* program_;
  const Instruction* code_;
  const Operand* operands_;
  const Value* constants_;
  const Instruction* at_ = nullptr;  // The latest that could have thrown.
  Value* registers_ = nullptr;       // Of the innermost call, during a run.
  Buffer<Value> stack_;  // Stale registers are marked too, so each always holds a value that exists.
  Buffer<Address> returns_;
  Buffer<Value> items_;  // Of the lists being built.
  Buffer<Value> message_;
  std::size_t message_size_ = 0;
  std::uint64_t calls_ = 0;
  std::uint64_t rounds_ = 0;
  std::size_t polled_bytes_ = 0;
};

}  // namespace nupi
