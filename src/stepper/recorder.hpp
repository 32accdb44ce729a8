// From the steps of a machine to records.
#pragma once

#include "machine/relay.hpp"
#include "stepper/moves.hpp"
#include "stepper/record.hpp"

namespace nupi {

// Puts parties and steps into words. It remembers what it has worked out about the source, and shares that
// with its copies, so they serve the machines of one program, on one thread.
class Narrator {
 public:
  // What a process is called, if there is a better way to know than `call_text`.
  std::function<std::string(Frame)> who;

  // The part of a role that the source alone decides.
  const Role& prefix_of(const Machine& machine, Party party);
  Role role_of(const Machine& machine, Party party);
  // All but the values, before the step is taken.
  Record outline(const Machine& machine, const Step& step);
  // The same, in the storage of an earlier record.
  void fill(Record& record, const Machine& machine, const Step& step);
  // What a move would be recorded as, but for the value of a draw. An error in working out the message
  // becomes a note.
  Record preview(Machine& machine, const Move& move);

 private:
  void learn(const Program& program, DefinitionId definition);
  void fill(Role& role, const Machine& machine, Party party);

  using Prefixes = std::unordered_map<ProcessId, Role>;
  std::shared_ptr<Prefixes> prefixes_ = std::make_shared<Prefixes>();
};

// While it lives it is the machine's observer, and hands on a record of each step, whether `run` or `take`
// made it. An observer that the machine already had goes on hearing everything.
class Recorder : public Relay {
 public:
  Recorder(Machine& machine, std::function<void(const Record&)> receive);

  Narrator narrator;

  // After a RunError, as much as is known of the step that failed, if it was a step that did.
  [[nodiscard]] std::optional<Record> unfinished() const {
    return record_.fails ? std::optional(record_) : std::nullopt;
  }

  void stepping(const Step& step) override;
  void sent(NameId channel, std::span<const Value> message) override;
  void drew(Value value) override;
  void stepped() override;

 private:
  std::function<void(const Record&)> receive_;
  Record record_;
  std::vector<Value> known_;  // What the receiver holds.
};

}  // namespace nupi
