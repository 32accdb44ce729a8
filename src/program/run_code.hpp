// The evaluator's loop. Include it only where a sink is defined, so that the sink is inlined into it.
#pragma once

#include "program/evaluator.hpp"
#include "program/operations.hpp"
#include "program/value_text.hpp"

namespace nupi {

// One function, so that the place in the code and the registers stay in the processor's registers.
template <class Sink>
void Evaluator::run(Sink sink, Address entry) {
  const Instruction* at = code_ + entry;
  Value* r = stack_.data();

  const auto get = [&](Operand operand) { return Operands::read(operand, r, constants_); };
  const auto list = [&] { return Operands{operands_ + at->c, r, constants_}; };
  const auto poll = [&] {
    check_counts();
    sink.poll();
  };
  const auto count = [&](std::uint64_t& counter) {
    if (++counter % kPollEvery == 0) [[unlikely]]
      poll();
  };
  // Lists can be large, so making one may call for a poll by itself.
  const auto made = [&](Value value) {
    r[at->a] = value;
    constexpr std::size_t kPollBytes = std::size_t{8} << 20U;
    if (value.is_list() && heap.bytes_in_use() - polled_bytes_ > kPollBytes) [[unlikely]] {
      poll();
      polled_bytes_ = heap.bytes_in_use();
    }
  };
  // `quick` works on small whole numbers, and returns false to leave the case to apply_operator.
  const auto arithmetic = [&](auto quick) {
    const Value left = get(at->b);
    const Value right = get(at->c);
    std::int64_t result = 0;
    r[at->a] = Value::both_small(left, right) && quick(left.as_small(), right.as_small(), result) &&
                       Value::fits_small(result)
                   ? Value::small(result)
                   : apply_operator(heap, static_cast<OperatorKind>(at->detail), left, right);
  };
  const auto jump_if = [&](bool taken) { at = taken ? code_ + at->a : at + 1; };
  // Returns false when there is no caller to go back to.
  const auto go_back = [&] {
    if (returns_.empty()) return false;
    at = code_ + returns_.pop_back();
    r -= at->b;
    return true;
  };

  try {
    for (;;) {
      switch (at->op) {
        case Op::Move: r[at->a] = get(at->b); break;
        case Op::Add:
          arithmetic([](auto a, auto b, auto& c) { return !__builtin_add_overflow(a, b, &c); });
          break;
        case Op::Subtract:
          arithmetic([](auto a, auto b, auto& c) { return !__builtin_sub_overflow(a, b, &c); });
          break;
        case Op::Multiply:
          arithmetic([](auto a, auto b, auto& c) { return !__builtin_mul_overflow(a, b, &c); });
          break;
        case Op::FloorDivide:
          arithmetic([](auto a, auto b, auto& c) { return b != 0 && (c = floor_divide(a, b), true); });
          break;
        case Op::Modulo:
          arithmetic([](auto a, auto b, auto& c) { return b != 0 && (c = floor_modulo(a, b), true); });
          break;
        case Op::Operate:
          made(apply_operator(heap, static_cast<OperatorKind>(at->detail), get(at->b), get(at->c)));
          break;
        case Op::Index: {
          const Value subject = get(at->b);
          r[at->a] = subject.is_name() ? Value::name(heap.indexed(subject.id(), get(at->c)))
                                       : item_at(heap, subject, get(at->c));
          break;
        }
        case Op::Builtin:
          made(with_values(list(), at->b, [&](auto values) {
            return apply_builtin(heap, static_cast<Builtin>(at->detail), values);
          }));
          break;
        case Op::Now: r[at->a] = sink.now(); break;
        case Op::BeginList: r[at->a] = Value::small(static_cast<std::int64_t>(items_.size())); break;
        case Op::Append: items_.push_back(get(at->b)); break;
        case Op::EndList: made(end_list(r[at->a])); break;
        case Op::Obstacle: r[at->a] = obstacle(heap, get(at->b), get(at->c)); break;

        case Op::Jump: jump_if(true); continue;
        case Op::JumpIfEqual: jump_if(get(at->b) == get(at->c)); continue;
        case Op::JumpIfUnequal: jump_if(get(at->b) != get(at->c)); continue;
        case Op::JumpUnlessLess:
        case Op::JumpUnlessLessEqual: {
          const Value left = get(at->b);
          const Value right = get(at->c);
          const std::int64_t slack = at->op == Op::JumpUnlessLess ? 0 : 1;
          jump_if(Value::both_small(left, right) ? left.as_small() >= right.as_small() + slack
                                                 : !ordered(*at, left, right));
          continue;
        }
        case Op::JumpIf: {
          const Value truth = get(at->b);
          if (!truth.is(Value::Tag::Boolean)) wrong_kind(heap, "a condition", "true or false", truth);
          jump_if(truth.id() == at->detail);
          continue;
        }
        case Op::BeginRange: begin_range(r + at->a, get(at->b), get(at->c)); break;
        case Op::BeginEach:
          r[at->a + 2] = get(at->b);
          r[at->a + 1] = Value::small(std::ssize(need_list(heap, r[at->a + 2], "'in'")));
          r[at->a] = Value::small(0);
          break;
        case Op::Next: {
          Value* const loop = r + at->b;
          const std::int64_t done = loop[0].as_small();
          if (loop[0] == loop[1]) {
            jump_if(true);
            continue;
          }
          loop[0] = Value::small(done + 1);
          loop[3] = loop[2].is_list() ? heap.items(loop[2])[static_cast<std::size_t>(done)]
                                      : heap.whole(heap.as_whole(loop[2]) + done);
          count(rounds_);
          break;
        }
        case Op::Call: {
          const auto base = static_cast<std::size_t>(r - stack_.data()) + static_cast<std::size_t>(at->b);
          if (base + program_->registers > stack_.size()) [[unlikely]]
            stack_.resize(base + program_->registers);
          r = stack_.data() + base;
          returns_.push_back(static_cast<Address>(at - code_));
        }
          [[fallthrough]];
        case Op::TailCall:
          count(calls_);
          jump_if(true);
          continue;
        case Op::ReturnValue: r[0] = get(at->b); [[fallthrough]];
        case Op::Return:
          if (!go_back()) return;
          break;

        case Op::New: r[at->a] = Value::name(heap.fresh(static_cast<Symbol>(at->b))); break;
        case Op::Rate: sink.set_rate(get(at->b).id(), need_rate(heap, get(at->c))); break;
        case Op::Compare: sink.compare(*at, get(at->b), get(at->c)); break;
        case Op::Enter:
          with_values(list(), at->b, [&](auto values) {
            sink.enter(static_cast<DefinitionId>(at->a), values);
            return Value();
          });
          break;
        case Op::Post: {
          const Operands values = list();
          const std::size_t size = message_size_ = static_cast<std::uint32_t>(at->b);
          for (std::size_t i = 0; i < size; ++i) message_[i] = values[i];
          if (!sink.post() || at->detail != 0) return;
          break;
        }
        case Op::Draw: r[at->a] = sink.draw(static_cast<Distribution>(at->detail)); break;
        case Op::Wait:
          sink.wait(static_cast<SiteId>(at->a), list());
          if (at->detail != 0 && !go_back()) return;
          break;
        case Op::WaitToSend:
          sink.wait_to_send(*at, list());
          if (at->detail != 0 && !go_back()) return;
          break;
        case Op::WaitToReceive:
          sink.wait_to_receive(*at, list());
          if (at->detail != 0 && !go_back()) return;
          break;
        case Op::Split: sink.split(); break;
        case Op::BeginChoice: sink.begin_choice(); break;
        case Op::EndBranch: sink.end_branch(); break;
        case Op::EndChoice: sink.end_choice(); break;
        case Op::BeginSequence: sink.begin_sequence(); break;
        case Op::EndSequence: jump_if(sink.end_sequence(static_cast<SiteId>(at->b), list())); continue;
        case Op::BeginCopy: sink.begin_copy(static_cast<SiteId>(at->a), list()); break;
        case Op::EndCopy: sink.end_copy(); break;
        default: __builtin_unreachable();
      }
      ++at;
    }
  } catch (const ValueError& error) {
    fail(at, error);
  }
}

}  // namespace nupi
