#include "machine/soup.hpp"

namespace nupi {

Soup::Soup(const Program& program)
    : frames(program),
      ports(program.publics.size()),
      scopes(1),
      crowds_(program.sites.size()),
      counts_(program.definitions.size()) {
  scopes[kTopScope].kind = ScopeKind::Sequence;
  for (const DefinitionId definition : program.counted) counts_.note(definition);
}

void Soup::consider_crowd(Frame like) {
  constexpr std::uint32_t kArrivalsBeforeCrowd = 4;
  const SiteId site = frames.site_id(like);
  CrowdAtSite& crowd = crowds_[site];
  if (crowd.id > kArrivalsBeforeCrowd) return;
  if (crowd.id == 0) crowds_.note(site);
  const Frames::View first = frames.view(like);
  const std::uint32_t branches = first.site->branches.size;
  const auto place = [&](std::uint32_t branch) {
    return std::pair(first.offers()[branch].port, first.side(branch));
  };

  // A crowd slows the instant steps on its ports, so it must be worth that. It speeds up rated ones.
  const bool rated = std::all_of(first.offers(), first.offers() + branches,
                                 [&](Offer offer) { return ports.rate(offer.port).has_value(); });
  crowd.id += rated ? kArrivalsBeforeCrowd + 1 : 1;
  if (crowd.id <= kArrivalsBeforeCrowd) return;
  for (std::uint32_t i = 0; i < branches; ++i) {
    std::uint32_t sharing = 0;
    for (std::uint32_t j = 0; j < branches; ++j) sharing += place(i) == place(j) ? 1 : 0;
    if (!ports.has_room_for_crowds(place(i).first, place(i).second, sharing)) return;
  }
  crowd = {like, ports.add_crowd()};
  retract(first);
  for (std::uint32_t i = 0; i < branches; ++i)
    ports.seat_crowd(frames, crowd.id, place(i).first, place(i).second, {like, i});
  resize_crowd(first, 1);
  crowded_.push_back(site);
}

ScopeId Soup::add_scope(ScopeKind kind, ScopeId parent, Frame frame) {
  if (unused_scopes_.empty()) {
    unused_scopes_.push_back(static_cast<ScopeId>(scopes.size()));
    scopes.emplace_back();
  }
  const ScopeId id = unused_scopes_.back();
  unused_scopes_.pop_back();
  // Its vectors are empty, and keep their room.
  Scope& scope = scopes[id];
  scope.kind = kind;
  scope.tentative = kind != ScopeKind::Sequence || scopes[parent].tentative;
  scope.lost_parts = false;
  scope.parent = parent;
  scope.frame = frame;
  scope.running = 0;
  return id;
}

void Soup::release_scope(ScopeId id) {
  Scope& scope = scopes[id];
  if (scope.frame != kNoFrame) frames.release(scope.frame);
  scope.kind = ScopeKind::Unused;
  scope.tentative = false;
  scope.frame = kNoFrame;
  scope.parts.clear();
  unused_scopes_.push_back(id);
}

ScopeId Soup::unit_of(Frame tentative_frame) const {
  ScopeId scope = frames.scope(tentative_frame);
  while (!is_unit(scope)) scope = scopes[scope].parent;
  return scope;
}

bool Soup::at_rest(Part settled) const {
  if (!settled.is_scope) return frames.site(settled.id).at_rest;
  const Scope& scope = scopes[settled.id];
  const auto is_idle = [&](Part part) { return !part.is_scope && frames.site(part.id).idle; };
  return scope.kind == ScopeKind::Replication ||
         (scope.kind == ScopeKind::Choice && std::ranges::all_of(scope.parts, is_idle));
}

void Soup::commit(const Heap& heap, Frame frame, std::vector<ScopeId>& spent) {
  thread_local std::vector<Part> path;
  path.assign(1, Part::process(frame));
  for (ScopeId id = frames.scope(frame); scopes[id].tentative; id = scopes[id].parent)
    path.push_back(Part::scope(id));
  unseal(path.back().id);

  // From the outside in. Each scope on the path is by then a part of `home`.
  ScopeId home = scopes[path.back().id].parent;
  for (std::size_t i = path.size() - 1; i > 0; --i) {
    const ScopeId id = path[i].id;
    Scope& scope = scopes[id];
    if (scope.kind == ScopeKind::Sequence) {
      scope.tentative = false;
      home = id;
    }
    for (const Part part : scope.parts) {
      if (scope.kind == ScopeKind::Choice && part != path[i - 1]) {
        discard(part);
        continue;
      }
      set_parent(part, home);
      if (part != path[i - 1]) adopt(heap, part);
    }
    scope.parts.clear();
    if (scope.kind == ScopeKind::Replication) spent.push_back(id);
    if (scope.kind == ScopeKind::Choice || scope.kind == ScopeKind::Group) {
      --scopes[home].running;
      release_scope(id);
    }
  }
  account(frames.view(frame), 1);
}

// For a part whose parent has stopped being tentative.
void Soup::adopt(const Heap& heap, Part part) {
  std::vector<Part> rest;
  for (;; rest.pop_back()) {
    if (!part.is_scope) {
      account(frames.view(part.id), 1);
    } else if (Scope& scope = scopes[part.id]; scope.kind == ScopeKind::Sequence) {
      scope.tentative = false;
      scope.running = scope.parts.size();
      rest.insert(rest.end(), scope.parts.begin(), scope.parts.end());
      scope.parts.clear();
    } else {
      seal(heap, part.id);
    }
    if (rest.empty()) return;
    part = rest.back();
  }
}

void Soup::discard(Part part) {
  for_each_part(part, [&](Part below) {
    if (below.is_scope) {
      release_scope(below.id);
    } else {
      retract(frames.view(below.id));
      frames.release(below.id);
    }
  });
}

void Soup::discard_unit(ScopeId unit) {
  unseal(unit);
  discard(Part::scope(unit));
}

}  // namespace nupi
