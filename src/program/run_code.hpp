// What each instruction does. Include it only where a sink is defined, so that the sink is inlined into it.
//
// An instruction is carried out by its *handler*, a small function that ends by calling the next one's. The
// optimiser turns that call into a jump. A handler that leaves the straight line returns its target to the
// loop in `run` instead, so even without the optimiser the stack holds at most kLongestStretch handlers.
#pragma once

#include "program/evaluator.hpp"
#include "program/operations.hpp"
#include "program/value_text.hpp"

namespace nupi {

template <class Sink>
class Evaluator::Handlers {
 public:
  // The instruction to go on at, or null at the end.
  using Next = const Instruction*;

  [[gnu::always_inline]] static Next dispatch(Sink sink, const Instruction* at, Value* r) {
    static constexpr Table kTable = make_table();
    return kTable[at->handler](sink, at, r);
  }

 private:
  using Handler = Next (*)(Sink, const Instruction*, Value*);
  using Table = std::array<Handler, kOps * kForms>;

  // The commonest instructions have a handler for each form. These throw nothing, and leave all that is rare
  // to `general`.

  template <unsigned kForm>
  static Value left(Sink sink, const Instruction* at, const Value* r) {
    return (kForm & kConstantLeft) != 0 ? sink.evaluator().constants_[~std::ptrdiff_t{at->b}] : r[at->b];
  }
  template <unsigned kForm>
  static Value right(Sink sink, const Instruction* at, const Value* r) {
    return (kForm & kConstantRight) != 0 ? sink.evaluator().constants_[~std::ptrdiff_t{at->c}] : r[at->c];
  }
  [[gnu::always_inline]] static Next jump_if(bool taken, Sink sink, const Instruction* at, Value* r) {
    return taken ? sink.evaluator().code_ + at->a : dispatch(sink, at + 1, r);
  }

  template <unsigned kForm>
  static Next move(Sink sink, const Instruction* at, Value* r) {
    r[at->a] = left<kForm>(sink, at, r);
    return dispatch(sink, at + 1, r);
  }

  template <Op kOp, unsigned kForm>
  static Next arithmetic(Sink sink, const Instruction* at, Value* r) {
    const Value b = left<kForm>(sink, at, r);
    const Value c = right<kForm>(sink, at, r);
    // Division is much quicker on 32 bits, and then needs no rounding down.
    if (kOp > Op::Multiply && (b.bits() | c.bits()) <= UINT32_MAX && c.id() != 0) [[likely]] {
      r[at->a] = Value::small(kOp == Op::Modulo ? b.id() % c.id() : b.id() / c.id());
      return dispatch(sink, at + 1, r);
    }
    std::int64_t result = 0;
    if (!Value::both_small(b, c) || !work_out<kOp>(b.as_small(), c.as_small(), result) ||
        !Value::fits_small(result)) [[unlikely]]
      return general<Op::Operate>(sink, at, r);
    r[at->a] = Value::small(result);
    return dispatch(sink, at + 1, r);
  }
  template <Op kOp>
  static bool work_out(std::int64_t b, std::int64_t c, std::int64_t& result) {
    if (kOp == Op::Multiply) return !__builtin_mul_overflow(b, c, &result);
    if (kOp > Op::Multiply && c == 0) return false;
    result = kOp == Op::Add           ? b + c
             : kOp == Op::Subtract    ? b - c
             : kOp == Op::FloorDivide ? floor_divide(b, c)
                                      : floor_modulo(b, c);
    return true;
  }

  template <unsigned kForm>
  static Next index(Sink sink, const Instruction* at, Value* r) {
    const Heap& heap = sink.evaluator().heap;
    const Value b = left<kForm>(sink, at, r);
    const Value c = right<kForm>(sink, at, r);
    if (b.is_list() && c.bits() < heap.length(b) && heap.is_flat(b)) {
      r[at->a] = heap.items(b)[c.bits()];
    } else if (const NameId known = b.is_name() ? heap.find_indexed(b.id(), c) : kSilent; known != kSilent) {
      r[at->a] = Value::name(known);
    } else {
      return general<Op::Index>(sink, at, r);
    }
    return dispatch(sink, at + 1, r);
  }

  template <bool kEqual, unsigned kForm>
  static Next jump_if_equal(Sink sink, const Instruction* at, Value* r) {
    return jump_if((left<kForm>(sink, at, r) == right<kForm>(sink, at, r)) == kEqual, sink, at, r);
  }

  template <bool kStrict, unsigned kForm>
  static Next jump_unless_less(Sink sink, const Instruction* at, Value* r) {
    const Value b = left<kForm>(sink, at, r);
    const Value c = right<kForm>(sink, at, r);
    if (!Value::both_small(b, c)) [[unlikely]]
      return general<Op::JumpUnlessLess>(sink, at, r);
    return jump_if(kStrict ? b.as_small() >= c.as_small() : b.as_small() > c.as_small(), sink, at, r);
  }

  static Next next_number(Sink sink, const Instruction* at, Value* r) {
    Evaluator& self = sink.evaluator();
    Value* const loop = r + at->b;
    if (loop[0] == loop[1]) return dispatch(sink, at + 1, r);
    const Value item = Value::from_bits(loop[2].bits() + loop[0].bits());
    if (!Value::both_small(loop[2], item) || (self.rounds_ + 1) % kPollEvery == 0) [[unlikely]]
      return general<Op::Next>(sink, at, r);
    ++self.rounds_;
    loop[0] = Value::small(loop[0].as_small() + 1);
    loop[3] = item;
    return self.code_ + at->a;
  }

  template <unsigned kForm>
  static Next post(Sink sink, const Instruction* at, Value* r) {
    Evaluator& self = sink.evaluator();
    const Operands values{self.operands_ + at->c, r, self.constants_};
    const std::size_t size = self.message_size_ = count_of<kForm>(static_cast<std::uint32_t>(at->b));
    for (std::size_t i = 0; i < size; ++i) self.message_[i] = values[i];
    if (sink.hears_message()) [[unlikely]]
      return general<Op::Post>(sink, at, r);
    return at->detail != 0 ? nullptr : dispatch(sink, at + 1, r);
  }

  template <Op kOp, unsigned kForm>
  static Next wait_simply(Sink sink, const Instruction* at, Value* r) {
    Evaluator& self = sink.evaluator();
    if (!sink.template wait_simply<kOp, kForm>(*at, {self.operands_ + at->c, r, self.constants_}))
        [[unlikely]]
      return general<Op::Wait>(sink, at, r);
    return at->detail != 0 ? self.go_back() : dispatch(sink, at + 1, r);
  }

  // The other instructions, and the rare cases of those above. Each copy keeps one case of the switch.
  template <Op kOp>
  [[gnu::noinline]] static Next general(Sink sink, const Instruction* at, Value* r) {
    Evaluator& self = sink.evaluator();
    Heap& heap = self.heap;
    self.at_ = at;

    const auto get = [&](Operand operand) { return Operands::read(operand, r, self.constants_); };
    const auto list = [&] { return Operands{self.operands_ + at->c, r, self.constants_}; };
    // Each call and round is counted, which ends an endless evaluation.
    const auto counted_jump = [&](std::uint64_t& counter) {
      return ++counter % kPollEvery != 0 ? self.code_ + at->a : poll(sink, self.code_ + at->a);
    };
    // Lists can be large, so making one may call for a poll by itself.
    const auto made = [&](Value value) {
      r[at->a] = value;
      constexpr std::size_t kPollBytes = std::size_t{8} << 20U;
      if (value.is_list() && heap.bytes_in_use() - self.polled_bytes_ > kPollBytes) [[unlikely]] {
        poll(sink, at);
        self.polled_bytes_ = heap.bytes_in_use();
      }
    };

    switch (kOp) {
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
        made(apply_builtin(heap, static_cast<Builtin>(at->detail), self.push_values(list(), at->b)));
        self.pop_values(at->b);
        break;
      case Op::Now: r[at->a] = sink.now(); break;
      case Op::BeginList: r[at->a] = Value::small(static_cast<std::int64_t>(self.items_.size())); break;
      case Op::Append: self.items_.push_back(get(at->b)); break;
      case Op::EndList: made(self.end_list(r[at->a])); break;
      case Op::Obstacle: r[at->a] = obstacle(heap, get(at->b), get(at->c)); break;

      case Op::Jump: return self.code_ + at->a;
      case Op::JumpUnlessLess: return jump_if(!self.ordered(*at, get(at->b), get(at->c)), sink, at, r);
      case Op::JumpIf: {
        const Value truth = get(at->b);
        if (!truth.is(Value::Tag::Boolean)) wrong_kind(heap, "a condition", "true or false", truth);
        return jump_if(truth.id() == at->detail, sink, at, r);
      }
      case Op::BeginRange: self.begin_range(r + at->a, get(at->b), get(at->c)); break;
      case Op::BeginEach: self.begin_each(r + at->a, get(at->b)); break;
      case Op::Next:
        if (self.next_round(r + at->b)) return counted_jump(self.rounds_);
        break;
      case Op::Call: self.push_call(at); [[fallthrough]];
      case Op::TailCall: return counted_jump(self.calls_);
      case Op::ReturnValue: r[0] = get(at->b); [[fallthrough]];
      case Op::Return: return self.go_back();

      case Op::New: r[at->a] = Value::name(heap.fresh(static_cast<Symbol>(at->b))); break;
      case Op::Rate: sink.set_rate(get(at->b).id(), need_rate(heap, get(at->c))); break;
      case Op::Compare: sink.compare(*at, get(at->b), get(at->c)); break;
      case Op::Enter:
        sink.enter(static_cast<DefinitionId>(at->a), self.push_values(list(), at->b));
        self.pop_values(at->b);
        break;
      case Op::Post:
        if (!sink.post() || at->detail != 0) return nullptr;
        break;
      case Op::Draw: r[at->a] = sink.draw(static_cast<Distribution>(at->detail)); break;
      case Op::Wait:
        sink.wait(static_cast<SiteId>(at->a), self.operands_ + at->c, r);
        if (at->detail != 0) return self.go_back();
        break;
      case Op::Split: sink.split(); break;
      case Op::BeginChoice: sink.begin_choice(); break;
      case Op::EndBranch: sink.end_branch(); break;
      case Op::EndChoice: sink.end_choice(); break;
      case Op::BeginSequence: sink.begin_sequence(); break;
      case Op::EndSequence:
        return jump_if(sink.end_sequence(static_cast<SiteId>(at->b), list()), sink, at, r);
      case Op::BeginCopy: sink.begin_copy(static_cast<SiteId>(at->a), list()); break;
      case Op::EndCopy: sink.end_copy(); break;
      default: __builtin_unreachable();
    }
    return dispatch(sink, at + 1, r);
  }

  [[gnu::cold, gnu::noinline]] static Next poll(Sink sink, Next next) {
    sink.evaluator().check_counts();
    sink.poll();
    return next;
  }

  template <Op kOp, unsigned kForm>
  static constexpr Handler handler_for() {
    if constexpr (kForm >= forms_of(kOp)) {
      return nullptr;
    } else if constexpr (kOp == Op::Move) {
      return move<kForm>;
    } else if constexpr (kOp <= Op::Modulo) {
      return arithmetic<kOp, kForm>;
    } else if constexpr (kOp == Op::Index) {
      return index<kForm>;
    } else if constexpr (kOp == Op::JumpIfEqual || kOp == Op::JumpIfUnequal) {
      return jump_if_equal < kOp == Op::JumpIfEqual, kForm > ;
    } else if constexpr (kOp == Op::JumpUnlessLess || kOp == Op::JumpUnlessLessEqual) {
      return jump_unless_less < kOp == Op::JumpUnlessLess, kForm > ;
    } else if constexpr (kOp == Op::Next) {
      return next_number;
    } else if constexpr (kOp == Op::Post) {
      return post<kForm>;
    } else if constexpr (kOp == Op::WaitToSend || kOp == Op::WaitToReceive) {
      return wait_simply<kOp, kForm>;
    } else {
      return general<kOp>;
    }
  }
  static constexpr Table make_table() {
    return []<unsigned... kIndex>(std::integer_sequence<unsigned, kIndex...>) {
      return Table{handler_for<static_cast<Op>(kIndex / kForms), kIndex % kForms>()...};
    }(std::make_integer_sequence<unsigned, kOps * kForms>());
  }
};

template <class Sink>
[[gnu::always_inline]] inline void Evaluator::run(Sink sink, Address entry) {
  registers_ = stack_.data();
  try {
    const Instruction* at = code_ + entry;
    do {
      at = Handlers<Sink>::dispatch(sink, at, registers_);
    } while (at != nullptr);
  } catch (const ValueError& error) {
    fail(error);
  }
}

}  // namespace nupi
