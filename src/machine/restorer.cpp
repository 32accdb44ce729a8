#include "machine/restorer.hpp"

#include "machine/sink.hpp"

namespace nupi {

NameId Restorer::add_name(std::optional<double> rate) {
  // Source names are no part of a state, so any symbol will do.
  const NameId name = machine_.heap().fresh(machine_.program().model->print);
  if (rate) machine_.set_rate(name, *rate);
  return name;
}

ScopeId Restorer::add_stand_in() {
  const ScopeId scope = machine_.soup_.add_scope(ScopeKind::Sequence, kTopScope, kNoFrame);
  machine_.soup_.scopes[scope].running = 1;
  return scope;
}

Frame Restorer::add_process(SiteId site, std::span<const Value> variables,
                            std::span<const Subject> subjects) {
  Soup& soup = machine_.soup_;
  const Machine::Sink sink{machine_};
  const Frames::View process = soup.frames.make(site, [&](std::size_t i) { return variables[i]; });
  for (std::uint32_t i = 0; i < subjects.size(); ++i) {
    const auto [channel, time_left] = subjects[i];
    const Party party{process.frame, i};
    const Branch& branch = soup.frames.branch(party);
    if (time_left) {
      soup.timers.add(soup.frames, machine_.time_ + *time_left, party);
    } else if (branch.kind <= BranchKind::Input) {
      sink.offer(process, i, branch.arity, channel);
    } else if (branch.kind == BranchKind::RatedTau) {
      machine_.offer_silently(party, branch.kind, machine_.heap().index(channel.id()));
    } else {
      machine_.offer_silently(party, BranchKind::Tau, channel);
    }
  }
  sink.place(process);
  return process.frame;
}

void Restorer::open(ScopeKind kind, SiteId site, std::span<const Value> variables) {
  Machine::Sink{machine_}.open(kind);
  if (site != kNone)
    machine_.nursery_.hold(
        machine_.soup_.frames.make(site, [&](std::size_t i) { return variables[i]; }).frame);
}

void Restorer::close() { Machine::Sink{machine_}.close(); }

void Restorer::retry_match(SiteId site, std::span<const Value> variables) {
  open(ScopeKind::Group, kNone, {});
  start_sequel(site, variables);
  close();
}

void Restorer::start_sequel(SiteId site, std::span<const Value> variables) {
  machine_.call(machine_.program().sites[site].entry, variables);
}

}  // namespace nupi
