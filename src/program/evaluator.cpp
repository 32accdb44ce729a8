#include "program/evaluator.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "program/operations.hpp"

namespace nupi {

std::size_t default_memory_limit() {
  static const std::size_t limit_bytes = [] {
    auto bytes =
        static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
      bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
    if (std::size_t container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container)
      bytes = std::min(bytes, container);
    return bytes / 4 * 3;
  }();
  return limit_bytes;
}

void Limits::check(std::size_t bytes_held) const {
  if (interrupted()) throw ValueError("interrupted", "interrupted", Fault::Interrupt);
  if (bytes_held > memory) {
    throw ValueError("memory-limit",
                     fmt::format("the model needs more than the memory limit of {} MB", memory >> 20U),
                     Fault::Limit);
  }
}

Evaluator::Evaluator(const Program& program)
    : heap(program.heap),
      program_(&program),
      code_(program.code.data()),
      operands_(program.operands.data()),
      constants_(program.constants.data()) {
  stack_.resize(program.registers);
  message_.resize(program.longest_message);
}

void Evaluator::mark(bool running, Buffer<NameId>& found) {
  for (const Value constant : program_->constants) heap.mark(constant, found);
  if (!running) {
    shrink_stack();
    message_size_ = 0;
  }
  for (const Value value : stack_) heap.mark(value, found);
  for (const Value value : items_) heap.mark(value, found);
  for (const Value value : message()) heap.mark(value, found);
}

void Evaluator::shrink_stack() {
  stack_ = {};
  stack_.resize(program_->registers);
  returns_ = {};
  items_ = {};
}

void Evaluator::fail(const ValueError& error) {
  const auto name_at = [&](const Origin& origin) {
    return origin.declaration == kNone ? "" : heap.symbols()[origin.declaration];
  };
  const Origin& origin = program_->origins[static_cast<std::size_t>(at_ - code_)];
  RunError located(error, origin.span, name_at(origin));
  // The innermost call that is still open, and the outermost, which is where the step began.
  std::vector<Address> calls;
  if (!returns_.empty()) calls.push_back(returns_.back());
  if (!returns_.empty() && returns_[0] != returns_.back()) calls.push_back(returns_[0]);
  for (const Address call : calls) {
    const Origin& caller = program_->origins[call];
    if (caller.declaration != origin.declaration && caller.declaration != kNone) {
      located.diagnostic.notes.push_back({fmt::format("called from {}", name_at(caller)), caller.span});
    }
  }
  returns_.clear();
  items_.clear();
  throw located;  // NOLINT(misc-throw-by-value-catch-by-reference): its notes are added first.
}

void Evaluator::check_counts() const {
  if (calls_ > kMaxCalls) {
    throw ValueError("unfolding-limit",
                     fmt::format("more than {} million calls in one step: does this recursion end?",
                                 kMaxCalls / 1'000'000),
                     Fault::Limit);
  }
  if (rounds_ > kMaxRounds) {
    throw ValueError(
        "unfolding-limit",
        fmt::format("more than {} million rounds of par, sum and for in one step", kMaxRounds / 1'000'000),
        Fault::Limit);
  }
  if (items_.size() > kMaxListLength) {
    throw ValueError("list-limit", fmt::format("a list may hold at most {} items", kMaxListLength),
                     Fault::Limit);
  }
}

void Evaluator::begin_range(Value* loop, Value first, Value last) const {
  const std::int64_t from = need_whole(heap, first, "a range");
  const std::int64_t to = need_whole(heap, last, "a range");
  const std::uint64_t span = static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
  if (to >= from && span >= kMaxRounds) {
    throw ValueError("unfolding-limit",
                     fmt::format("the range {}..{} has more than the limit of {} million numbers", from, to,
                                 kMaxRounds / 1'000'000),
                     Fault::Limit);
  }
  loop[0] = Value::small(0);
  loop[1] = Value::small(to >= from ? to - from + 1 : 0);
  loop[2] = first;
}

void Evaluator::begin_each(Value* loop, Value list) const {
  loop[0] = Value::small(0);
  loop[1] = Value::small(std::ssize(need_list(heap, list, "'in'")));
  loop[2] = list;
}

Value Evaluator::end_list(Value start) {
  const auto first = static_cast<std::size_t>(start.as_small());
  const Value list = heap.list({items_.data() + first, items_.size() - first});
  items_.truncate(first);
  return list;
}

bool Evaluator::ordered(const Instruction& jump, Value left, Value right) {
  // For the error, which names the operator as it was written.
  if (!left.is_number() || !right.is_number())
    apply_operator(heap, static_cast<OperatorKind>(jump.detail), left, right);
  const OperatorKind kind = jump.op == Op::JumpUnlessLess ? OperatorKind::Less : OperatorKind::LessEqual;
  return apply_operator(heap, kind, left, right) == kTrue;
}

}  // namespace nupi
