#include "machine/garbage.hpp"

namespace nupi {

void Collector::collect_processes() {
  soup_.ports.cover(heap_.name_extent());
  kept_frames_.resize(soup_.frames.arena().extent());
  keep_roots();
  follow_found();
  sweep();
}

void Collector::collect_values() {
  soup_.ports.cover(heap_.name_extent());
  soup_.for_each_process([&](Frame frame) { mark_process(frame); });
  soup_.for_each_crowd([&](Frame crowd) { mark_process(crowd); });
  for (const Scope& scope : soup_.scopes) {
    if (scope.frame != kNoFrame) mark_variables(scope.frame);
  }
  for (NameId port = 0; port < heap_.name_extent(); ++port) {
    if (soup_.ports.in_use(port)) heap_.mark(Value::name(port), found);
  }
  sweep();
}

void Collector::keep_roots() {
  soup_.for_each_crowd([&](Frame crowd) { keep_process(crowd); });
  for (const Timers::Timer& timer : soup_.timers.all()) keep_process(timer.party.frame);
  for (ScopeId id = kTopScope + 1; id < soup_.scopes.size(); ++id) {
    const Scope& scope = soup_.scopes[id];
    if (soup_.is_unit(id)) {
      if (!soup_.at_rest(Part::scope(id)) || !scope.heads.empty()) keep_unit(id);
    } else if (scope.kind == ScopeKind::Sequence && !scope.tentative) {
      mark_variables(scope.frame);
    }
  }

  const auto keep_if_restless = [&](Party party, std::uint32_t /*copies*/) {
    const Site& site = soup_.frames.site(party.frame);
    if ((!site.at_rest || site.counted) && !soup_.tentative(party.frame)) keep_process(party.frame);
  };
  for (NameId port = 0; port < heap_.name_extent(); ++port) {
    if (!soup_.ports.in_use(port)) continue;
    if (soup_.ports.enabled(port) || heap_.serial(Value::name(port)) == 0) {
      keep_port(port);
    } else {
      soup_.ports.for_each_party(port, Senders, keep_if_restless);
      soup_.ports.for_each_party(port, Receivers, keep_if_restless);
      if (heap_.kind(port) == Heap::NameKind::Indexed) await_parts(port);
    }
    follow_found();
  }
}

void Collector::await_parts(NameId port) {
  const NameId part = heap_.unmarked_part(port);
  if (part == kSilent) {
    keep_port(port);
    return;
  }
  first_waiting_.resize(heap_.name_extent(), kSilent);
  next_waiting_.resize(heap_.name_extent(), kSilent);
  next_waiting_[port] = std::exchange(first_waiting_[part], port);
}

void Collector::follow_found() {
  while (!found.empty()) {
    const NameId name = found.pop_back();
    keep_port(name);
    if (first_waiting_.empty()) continue;
    for (NameId port = std::exchange(first_waiting_[name], kSilent); port != kSilent;) {
      await_parts(std::exchange(port, next_waiting_[port]));
    }
  }
}

void Collector::keep_port(NameId port) {
  const auto keep = [&](Party party, std::uint32_t /*copies*/) { keep_process(party.frame); };
  soup_.ports.for_each_party(port, Senders, keep);
  soup_.ports.for_each_party(port, Receivers, keep);
}

void Collector::keep_process(Frame frame) {
  if (kept_frames_[frame]) return;
  if (soup_.tentative(frame)) {
    keep_unit(soup_.unit_of(frame));
  } else {
    kept_frames_[frame] = true;
    mark_process(frame);
  }
}

void Collector::keep_unit(ScopeId unit) {
  soup_.for_each_part(Part::scope(unit), [&](Part part) {
    if (!part.is_scope) {
      kept_frames_[part.id] = true;
      mark_process(part.id);
    } else if (soup_.scopes[part.id].frame != kNoFrame) {
      mark_variables(soup_.scopes[part.id].frame);
    }
  });
}

void Collector::mark_variables(Frame frame) {
  for (const Value value : soup_.frames.variables(frame)) heap_.mark(value, found);
}

void Collector::mark_process(Frame frame) {
  mark_variables(frame);
  for (std::uint32_t i = 0; i < soup_.frames.site(frame).branches.size; ++i) {
    const NameId port = soup_.frames.offer({frame, i}).port;
    if (port != Offer::kTimer) heap_.mark(Value::name(port), found);
  }
}

// A kept process marks its ports, so all that waits on an unmarked port is garbage.
void Collector::remove_processes(NameId port) {
  for (const Side side : {Senders, Receivers}) {
    while (soup_.ports.stored(port, side) > 0) {
      const Frame frame = soup_.ports.member(port, side, 0).party.frame;
      ScopeId home = soup_.frames.scope(frame);
      if (soup_.tentative(frame)) {
        const ScopeId unit = soup_.unit_of(frame);
        home = soup_.scopes[unit].parent;
        soup_.discard_unit(unit);
      } else {
        soup_.withdraw(soup_.frames.view(frame));
        soup_.frames.release(frame);
      }
      // It has not ended, so it stays among the parts that its sequence waits for.
      soup_.scopes[home].lost_parts = true;
    }
  }
}

void Collector::sweep() {
  const auto extent = static_cast<NameId>(heap_.name_extent());
  for (NameId port = 0; port < extent; ++port) {
    if (heap_.marked(port)) continue;
    if (soup_.ports.in_use(port)) [[unlikely]] {
      remove_processes(port);
      soup_.ports.refresh();
    }
    soup_.ports.close(port);
  }
  heap_.sweep();
}

}  // namespace nupi
