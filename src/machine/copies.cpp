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
  for (; !path.empty(); path.pop_back()) part = soup.scopes[part.id].parts.at(path.back());
  return part.id;
}

}  // namespace

// Returns the partner, in the copy that it really comes from.
Party Machine::commit(Step step) {
  std::vector<std::size_t> path;
  if (step.across != kTopScope) path = path_below(soup_, step.across, step.partner.frame);
  if (soup_.tentative(step.actor.frame)) {
    soup_.commit(heap(), step.actor.frame, spent_);
    refill_spent();
  }
  if (step.across != kTopScope) step.partner.frame = follow_path(soup_, step.across, std::move(path));
  if (step.has_partner() && soup_.tentative(step.partner.frame)) {
    soup_.commit(heap(), step.partner.frame, spent_);
    refill_spent();
  }
  return step.partner;
}

void Machine::refill_spent() {
  refilling_ = true;
  for (const ScopeId replication : spent_) {
    soup_.scopes[replication].shared_serial = heap().last_serial();
    copy_clock_ = soup_.scopes[replication].clock;
    home_ = replication;
    nursery_.open(heap(), ScopeKind::Group);
    execute(load_scope(soup_.scopes[replication].frame));
    nursery_.close(soup_, heap(), replication);
    soup_.seal(heap(), replication);
  }
  copy_clock_.reset();
  spent_.clear();
  refilling_ = false;
}

}  // namespace nupi
