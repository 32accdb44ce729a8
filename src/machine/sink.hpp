// The machine as the evaluator's sink: what is done with each thing that a continuation makes.
#pragma once

#include "machine/draws.hpp"
#include "machine/machine.hpp"

namespace nupi {

struct Machine::Sink {
  Machine& machine;

  void wait(SiteId id, Operands operands) {
    Soup& soup = machine.soup_;
    const Site& site = machine.program_->sites[id];
    const bool may_crowd = site.uniform && machine.home_ == kTopScope && !machine.nursery_.is_open();
    if (may_crowd && soup.crowd_at(id) != kNoFrame) {
      soup.join_crowd(soup.crowd_at(id));
      return;
    }

    const Frame frame = soup.frames.make(id, operands);
    const std::span<const Branch> branches = machine.program_->branches_of(site);
    operands.list += site.variables.size;
    for (std::uint32_t i = 0; i < branches.size(); ++i) {
      const Branch& branch = branches[i];
      const Value subject = operands[i];
      if (branch.kind > BranchKind::Input) {
        machine.offer_silently({frame, i}, branch.kind, subject);
      } else {
        const Side side = side_of(branch.kind);
        const bool ready = subject.is_name() && soup.ports.accepts(subject.id(), branch.arity, side);
        soup.ports.add(soup.frames, ready ? subject.id() : machine.open_port(subject, branch), side,
                       {frame, i});
      }
    }

    if (machine.nursery_.is_open()) {
      machine.nursery_.add(frame);
    } else {
      soup.admit(frame, machine.home_);
      if (may_crowd) soup.consider_crowd(frame);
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
    if (waits) machine.nursery_.hold(machine.soup_.frames.make(sequel, operands));
    close();
    return waits;
  }

  void begin_copy(SiteId replication, Operands operands) const {
    open(ScopeKind::Replication);
    machine.nursery_.hold(machine.soup_.frames.make(replication, operands));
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
