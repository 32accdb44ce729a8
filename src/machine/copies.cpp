// Steps of tentative processes: committing them, and unfolding the next copy of each replication that they
// use up.
#include "machine/machine.hpp"

namespace nupi {
namespace {

// Where a process lies below a scope, as the place of each part among its parent's, innermost first.
std::vector<std::size_t> path_below(const Soup& soup, ScopeId top, Frame frame) {
  std::vector<std::size_t> path;
  Part part = Part::process(frame);
  for (ScopeId scope = soup.frames.scope(frame); part != Part::scope(top);
       scope = soup.scopes[scope].parent) {
    const std::vector<Part>& parts = soup.scopes[scope].parts;
    path.push_back(static_cast<std::size_t>(std::ranges::find(parts, part) - parts.begin()));
    part = Part::scope(scope);
  }
  return path;
}

Frame follow_path(const Soup& soup, ScopeId top, std::vector<std::size_t> path) {
  Part part = Part::scope(top);
  for (; !path.empty(); path.pop_back()) {
    if (!part.is_scope || path.back() >= soup.scopes[part.id].parts.size()) return kNoFrame;
    part = soup.scopes[part.id].parts[path.back()];
  }
  return part.is_scope ? kNoFrame : part.id;
}

}  // namespace

// Returns the partner, in the copy that it really comes from.
Party Machine::commit(Step step) {
  std::vector<std::size_t> path;
  SiteId wanted = kNone;
  if (step.across != kTopScope) {
    path = path_below(soup_, step.across, step.partner.frame);
    wanted = soup_.frames.site_id(step.partner.frame);
  }
  if (soup_.tentative(step.actor.frame)) {
    soup_.commit(heap(), step.actor.frame, spent_);
    refill_spent();
  }
  if (step.across != kTopScope) {
    const Site& site = soup_.frames.site(step.actor.frame);
    step.partner.frame = follow_path(soup_, step.across, std::move(path));
    if (step.partner.frame == kNoFrame || soup_.frames.site_id(step.partner.frame) != wanted ||
        soup_.frames.offer(step.partner).port != step.port) {
      throw RunError(ValueError("copies-differ",
                                "two copies of this replication were to meet, but they differ, "
                                "because they read 'now' at different times"),
                     program_->span_of(site.term), program_->name_of(site.definition));
    }
  }
  if (step.has_partner() && soup_.tentative(step.partner.frame)) {
    soup_.commit(heap(), step.partner.frame, spent_);
    refill_spent();
  }
  return step.partner;
}

void Machine::refill_spent() {
  refilling_ = true;
  for (const ScopeId replication : spent_) {
    const Frame frame = soup_.scopes[replication].frame;
    const std::uint64_t serial = heap().last_serial();
    home_ = replication;
    nursery_.open(heap(), ScopeKind::Group);
    execute(load_scope(frame));
    nursery_.close(soup_, heap(), replication);

    Scope& scope = soup_.scopes[replication];
    scope.shared_serial = serial;
    scope.makes_names = heap().last_serial() > serial;
    if (scope.parts.empty()) {
      // It read the clock and became !0. The copy just made real is still in its sequence, so that goes on
      // waiting.
      --soup_.scopes[scope.parent].running;
      soup_.release_scope(replication);
    } else {
      soup_.seal(heap(), replication);
    }
  }
  spent_.clear();
  refilling_ = false;
}

}  // namespace nupi
