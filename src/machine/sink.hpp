// The machine as the evaluator's sink: what is done with each thing that a continuation makes.
#pragma once

#include "machine/draws.hpp"
#include "machine/machine.hpp"

namespace nupi {

struct Machine::Sink {
  Machine& machine;

  [[nodiscard]] Evaluator& evaluator() const { return machine.evaluator_; }

  [[gnu::always_inline]] void wait(SiteId id, const Operand* list, const Value* registers) const {
    Soup& soup = machine.soup_;
    if (soup.frames.site_at(id).uniform && at_top() && soup.crowd_at(id) != kNoFrame) {
      soup.join_crowd(id);
      tell_of(soup.crowd_at(id));
    } else {
      wait_alone(id, list, registers);
    }
  }

  [[gnu::noinline]] void wait_alone(SiteId id, const Operand* list, const Value* registers) const {
    Soup& soup = machine.soup_;
    Operands operands{list, registers, machine.program_->constants.data()};
    const Frames::View process = soup.frames.make(id, operands.variables());
    const Branch* const branches = soup.frames.branches(process);
    const std::uint32_t count = process.site->branches.size;
    operands.list += process.site->variables.size;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (branches[i].kind == BranchKind::Tau) {
        process.offers()[i] = soup.ports.add(kSilent, Senders, {process.frame, i});
      } else if (branches[i].kind > BranchKind::Input) {
        machine.offer_silently({process.frame, i}, branches[i].kind, operands[i]);
      } else {
        offer(process, i, branches[i].arity, operands[i]);
      }
    }
    place(process);
    if (process.site->uniform && at_top()) soup.consider_crowd(process.frame);
    tell_of(process.frame);
  }

  // What `wait` comes to at a simple site. It does nothing, and returns false, in any rare case.
  template <Op kOp, unsigned kForm>
  [[nodiscard, gnu::always_inline]] bool wait_simply(const Instruction& wait, Operands operands) const {
    Soup& soup = machine.soup_;
    const auto id = static_cast<SiteId>(wait.a);
    const auto arity = static_cast<std::uint32_t>(wait.b);
    const std::uint32_t count = count_of<kForm>(soup.frames.site_at(id).variables.size);
    const std::uint64_t name = operands[count].bits() - Value::name(0).bits();
    if (name >= soup.ports.extent() || machine.nursery_.is_open() || machine.observer != nullptr)
      return false;
    const auto port = static_cast<NameId>(name);
    if (!soup.ports.is_open_at(port, arity) && !machine.open_fresh_port(port, arity)) return false;

    const Frames::View process = soup.frames.make(id, 1, count, operands.variables());
    if (machine.home_ != kTopScope) [[unlikely]]
      soup.set_parent(Part::process(process.frame), machine.home_);
    process.offers()[0] =
        soup.ports.add(port, kOp == Op::WaitToSend ? Senders : Receivers, {process.frame, 0});
    return true;
  }

  [[nodiscard, gnu::always_inline]] Frames::View make(SiteId id, Operands operands) const {
    const Frames::View process = machine.soup_.frames.make(id, operands.variables());
    tell_of(process.frame);
    return process;
  }

  [[gnu::always_inline]] void tell_of(Frame made) const {
    if (machine.observer != nullptr) [[unlikely]]
      machine.observer->made(made);
  }

  [[gnu::always_inline]] void offer(const Frames::View& process, std::uint32_t branch, std::uint32_t arity,
                                    Value channel) const {
    Ports& ports = machine.soup_.ports;
    const Party party{process.frame, branch};
    NameId port = channel.id();
    if (!channel.is_name() || port >= ports.extent() || !ports.is_open_at(port, arity)) [[unlikely]]
      port = machine.open_port(channel, party);
    process.offers()[branch] = ports.add(port, process.side(branch), party);
  }

  [[nodiscard]] bool at_top() const { return machine.home_ == kTopScope && !machine.nursery_.is_open(); }

  void place(const Frames::View& process) const {
    if (machine.nursery_.is_open()) {
      machine.nursery_.add(process.frame);
    } else {
      machine.soup_.admit(process, machine.home_);
    }
  }

  [[nodiscard]] bool hears_message() const { return machine.announcing_; }
  // Returns whether to go on.
  [[nodiscard]] bool post() const {
    if (machine.previewing_) return false;
    machine.announce_message();
    return true;
  }

  [[nodiscard, gnu::noinline]] Value draw(Distribution distribution) const {
    const Value value =
        machine.drawn_ ? *machine.drawn_
                       : sample(machine.heap(), distribution, machine.evaluator_.message(), machine.random_);
    if (machine.observer != nullptr) machine.observer->drew(value);
    return value;
  }

  void enter(DefinitionId definition, std::span<const Value> arguments) const {
    if (machine.observer != nullptr && machine.copy_depth_ == 0)
      machine.observer->entered(definition, arguments);
  }

  [[gnu::cold, gnu::noinline]] void compare(const Instruction& comparison, Value left, Value right) const {
    if (machine.observer != nullptr) machine.observer->compared(comparison, left, right);
  }

  void set_rate(NameId name, double rate) const { machine.set_rate(name, rate); }

  [[nodiscard, gnu::noinline]] Value now() const {
    const double now = machine.copy_clock_.value_or(machine.now());
    if (machine.copy_depth_ > 0) machine.nursery_.note_clock(now);
    return machine.heap().number(now);
  }
  void poll() const { machine.poll_within_step(); }

  // A group is closed by the end of its branch, so the last of the parallel parts can still be a tail call.
  void split() const {
    if (machine.nursery_.is_open(ScopeKind::Choice)) open(ScopeKind::Group);
  }
  void begin_choice() const { open(ScopeKind::Choice); }
  void end_branch() const {
    if (machine.nursery_.is_open(ScopeKind::Group)) close();
  }
  void end_choice() const { close(); }

  void begin_sequence() const { open(ScopeKind::Sequence); }
  // Returns whether the right side must wait.
  [[nodiscard, gnu::noinline]] bool end_sequence(SiteId sequel, Operands operands) const {
    const bool waits = !machine.nursery_.is_empty();
    if (waits) machine.nursery_.hold(make(sequel, operands).frame);
    close();
    return waits;
  }

  [[gnu::noinline]] void begin_copy(SiteId replication, Operands operands) const {
    open(ScopeKind::Replication);
    machine.nursery_.hold(make(replication, operands).frame);
    // Each step within them costs as much as the depth, and so does each new copy.
    constexpr std::uint32_t kDeepest = 1000;
    if (++machine.copy_depth_ > kDeepest) {
      throw ValueError("replication-too-deep",
                       "replications lie more than 1000 deep inside each other, with no prefix between them",
                       Fault::Limit);
    }
  }
  void end_copy() const {
    --machine.copy_depth_;
    close();
  }

  [[gnu::noinline]] void open(ScopeKind kind) const { machine.nursery_.open(machine.heap(), kind); }
  void close() const { machine.nursery_.close(machine.soup_, machine.heap(), machine.home_); }
};

}  // namespace nupi
