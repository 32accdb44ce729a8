// The machine as the evaluator's sink: what is done with each thing that a continuation makes.
#pragma once

#include "machine/draws.hpp"
#include "machine/machine.hpp"

namespace nupi {

struct Machine::Sink {
  Machine& machine;

  [[gnu::noinline]] void wait(SiteId id, Operands operands) const {
    Soup& soup = machine.soup_;
    if (soup.frames.site_at(id).uniform && at_top() && soup.crowd_at(id) != kNoFrame) {
      soup.join_crowd(id);
      tell_of(soup.crowd_at(id));
    } else {
      wait_alone(id, operands);
    }
  }

  [[gnu::noinline]] void wait_alone(SiteId id, Operands operands) const {
    Soup& soup = machine.soup_;
    const Frames::View process = make(id, operands);
    const Branch* const branches = soup.frames.branches(process);
    const std::uint32_t count = process.site->branches.size;
    operands.list += process.site->variables.size;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (branches[i].kind > BranchKind::Input) {
        machine.offer_silently({process.frame, i}, branches[i].kind, operands[i]);
      } else {
        offer(process, i, branches[i].arity, operands[i]);
      }
    }
    place(process);
    if (process.site->uniform && at_top()) soup.consider_crowd(process.frame);
  }

  [[gnu::always_inline]] void wait_to_send(const Instruction& wait, Operands operands) const {
    wait_simply<Senders>(machine, wait, operands.list, operands.registers, operands.constants);
  }
  [[gnu::always_inline]] void wait_to_receive(const Instruction& wait, Operands operands) const {
    wait_simply<Receivers>(machine, wait, operands.list, operands.registers, operands.constants);
  }

  // What `wait_alone` comes to at a simple site, with all that is rare left to it.
  template <Side kSide>
  [[gnu::noinline]] static void wait_simply(Machine& machine, const Instruction& wait, const Operand* list,
                                            const Value* registers, const Value* constants) {
    Soup& soup = machine.soup_;
    const Operands operands{list, registers, constants};
    const auto id = static_cast<SiteId>(wait.a);
    const auto arity = static_cast<std::uint32_t>(wait.b);
    const Value channel = operands[soup.frames.site_at(id).variables.size];
    if (!channel.is_name() || machine.nursery_.is_open() || machine.observer != nullptr ||
        !(soup.ports.accepts(channel.id(), arity) || machine.open_fresh_port(channel.id(), arity)))
        [[unlikely]] {
      Sink{machine}.wait_alone(id, operands);
      return;
    }
    const Frames::View process = soup.frames.make(id, operands.variables());
    if (machine.home_ != kTopScope) soup.set_parent(Part::process(process.frame), machine.home_);
    process.offers()[0] = soup.ports.add(channel.id(), kSide, {process.frame, 0});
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
    if (!channel.is_name() || !ports.accepts(port, arity)) [[unlikely]]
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

  [[nodiscard]] bool post() const {
    if (!machine.announcing_) [[likely]]
      return true;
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
    ++machine.copy_depth_;
  }
  void end_copy() const {
    --machine.copy_depth_;
    close();
  }

  [[gnu::noinline]] void open(ScopeKind kind) const { machine.nursery_.open(machine.heap(), kind); }
  void close() const { machine.nursery_.close(machine.soup_, machine.heap(), machine.home_); }
};

}  // namespace nupi
