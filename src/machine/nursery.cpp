#include "machine/nursery.hpp"

namespace nupi {

void Nursery::close(Soup& soup, const Heap& heap, ScopeId home) {
  const Node& node = nodes_[open_];

  open_ = node.parent;
  if (node.parts == 0) {
    if (node.frame != kNoFrame) soup.frames.release(node.frame);
    nodes_.pop_back();
  } else if (is_open()) {
    ++nodes_[open_].parts;
  } else {
    plant(soup, heap, home);
  }
}

void Nursery::plant(Soup& soup, const Heap& heap, ScopeId home) {
  for (Node& node : nodes_) {
    const ScopeId parent = node.parent == kNone ? home : nodes_[node.parent].scope;
    const bool tentative = soup.scopes[parent].tentative;
    if (node.kind == ScopeKind::Unused) {
      if (tentative) {
        soup.frames.set_scope(node.frame, parent);
        soup.scopes[parent].parts.push_back(Part::process(node.frame));
      } else {
        soup.admit(soup.frames.view(node.frame), parent);
      }
      continue;
    }

    // A choice merges into a choice above it, and a group into anything else. Neither is needed for one part.
    const bool in_choice = soup.scopes[parent].kind == ScopeKind::Choice;
    if ((node.kind == ScopeKind::Choice && (in_choice || node.parts == 1)) ||
        (node.kind == ScopeKind::Group && (!in_choice || node.parts == 1))) {
      node.scope = parent;
      continue;
    }
    node.scope = soup.add_scope(node.kind, parent, node.frame);
    soup.scopes[node.scope].shared_serial = node.shared_serial;
    soup.scopes[node.scope].clock =
        node.reads_clock && node.kind == ScopeKind::Replication ? std::optional(clock_) : std::nullopt;
    if (tentative) {
      soup.scopes[parent].parts.push_back(Part::scope(node.scope));
    } else {
      ++soup.scopes[parent].running;
      if (node.kind != ScopeKind::Sequence) units_.push_back(node.scope);
    }
  }
  nodes_.clear();
  for (const ScopeId unit : units_) soup.seal(heap, unit);
  units_.clear();
}

}  // namespace nupi
