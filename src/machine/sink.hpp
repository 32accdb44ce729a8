// The machine as the evaluator's sink: what is done with each thing that a continuation makes.
#pragma once

#include "machine/draws.hpp"
#include "machine/machine.hpp"

namespace nupi {

struct Machine::Sink {
  Machine& machine;

  [[gnu::always_inline]] void wait(SiteId id, Operands operands) const {
    if (machine.program_->sites[id].uniform && at_top() && machine.soup_.crowd_at(id) != kNoFrame) {
      machine.soup_.join_crowd(machine.soup_.crowd_at(id));
    } else {
      wait_alone(id, operands);
    }
  }

  [[gnu::noinline]] void wait_alone(SiteId id, Operands operands) const {
    Soup& soup = machine.soup_;
    const Frames::View process = soup.frames.make(id, operands.variables());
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

  [[gnu::always_inline]] void wait_simple(SiteId id, std::uint32_t arity, Operands operands) const {
    const Frames::View process = machine.soup_.frames.make(id, operands.variables());
    offer(process, 0, arity, operands[process.site->variables.size]);
    if (!at_top()) place(process);
  }

  [[gnu::always_inline]] void offer(const Frames::View& process, std::uint32_t branch, std::uint32_t arity,
                                    Value channel) const {
    Ports& ports = machine.soup_.ports;
    const Party party{process.frame, branch};
    const Side side = process.side(branch);
    NameId port = channel.id();
    if (!channel.is_name() || !ports.accepts(port, arity, side)) [[unlikely]]
      port = machine.open_port(channel, party);
    process.offers()[branch] = ports.add(port, side, party);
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

  [[nodiscard]] Value draw(Distribution distribution) const {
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

  void set_rate(NameId name, double rate) const { machine.set_rate(name, rate); }

  [[nodiscard]] Value now() const { return machine.heap().number(machine.now()); }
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
  [[nodiscard]] bool end_sequence(SiteId sequel, Operands operands) const {
    const bool waits = !machine.nursery_.is_empty();
    if (waits) machine.nursery_.hold(machine.soup_.frames.make(sequel, operands.variables()).frame);
    close();
    return waits;
  }

  void begin_copy(SiteId replication, Operands operands) const {
    open(ScopeKind::Replication);
    machine.nursery_.hold(machine.soup_.frames.make(replication, operands.variables()).frame);
    ++machine.copy_depth_;
  }
  void end_copy() const {
    --machine.copy_depth_;
    close();
  }

  void open(ScopeKind kind) const { machine.nursery_.open(machine.heap(), kind); }
  void close() const { machine.nursery_.close(machine.soup_, machine.heap(), machine.home_); }
};

}  // namespace nupi
