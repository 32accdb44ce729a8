// Which offers of one unit can meet.
//
// Two offers meet within one copy unless the lowest scope that holds both is a choice. They meet across two
// copies of a replication above both if the copies share their channel. A pair counts once, in however many
// ways it can meet.
#include <boost/unordered/unordered_flat_map.hpp>

#include "machine/soup.hpp"

namespace nupi {
namespace {

struct UnitOffer {
  NameId port;
  std::uint32_t order;  // In the walk, since no result may depend on the numbers of ports.
  Frame frame;
  Side side;
};

// Counts the pairs on one port that cannot meet. The pairs whose lowest scope is s are those within s, less
// those within each of its parts, so the total is a sum over parts and needs no loop over pairs.
class ExclusionCounter {
 public:
  ExclusionCounter(const Soup& soup, ScopeId unit, std::uint64_t serial)
      : soup_(soup), unit_(unit), serial_(serial) {}

  std::int64_t count(std::span<const UnitOffer> offers) {
    std::int64_t excluded = 0;
    for (std::size_t i = 0; i < offers.size();) {
      const Frame frame = offers[i].frame;
      Sides own{};
      for (; i < offers.size() && offers[i].frame == frame; ++i) ++own[offers[i].side];
      const ScopeId scope = soup_.frames.scope(frame);
      const bool apart = soup_.frames.site(frame).kind != SiteKind::Server && !copied(scope);
      excluded += pairs(own) * (int{apart} - int{separates(scope)});
      for (ScopeId above = scope;; above = soup_.scopes[above].parent) {
        within_[above][Senders] += own[Senders];
        within_[above][Receivers] += own[Receivers];
        if (above == unit_) break;
      }
    }
    for (const auto& [scope, sides] : within_) {
      excluded += pairs(sides) *
                  (int{separates(scope)} - int{scope != unit_ && separates(soup_.scopes[scope].parent)});
    }
    return excluded;
  }

 private:
  using Sides = std::array<std::int64_t, 2>;
  static std::int64_t pairs(const Sides& sides) { return sides[Senders] * sides[Receivers]; }

  [[nodiscard]] bool separates(ScopeId scope) const {
    return soup_.scopes[scope].kind == ScopeKind::Choice && !copied(scope);
  }

  // Whether a second copy of what is in this scope would offer on the same port.
  [[nodiscard]] bool copied(ScopeId scope) const {
    while (scope != unit_ && soup_.scopes[scope].kind != ScopeKind::Replication)
      scope = soup_.scopes[scope].parent;
    return soup_.scopes[scope].kind == ScopeKind::Replication && serial_ <= soup_.scopes[scope].shared_serial;
  }

  const Soup& soup_;
  ScopeId unit_;
  std::uint64_t serial_;
  boost::unordered_flat_map<ScopeId, Sides> within_;
};

std::vector<ScopeId> tentative_scopes_above(const Soup& soup, Frame frame) {
  std::vector<ScopeId> path;
  for (ScopeId id = soup.frames.scope(frame); soup.scopes[id].tentative; id = soup.scopes[id].parent)
    path.push_back(id);
  return path;
}

}  // namespace

void Soup::seal(const Heap& heap, ScopeId unit) {
  thread_local std::vector<UnitOffer> offers;
  offers.clear();
  std::array<bool, 2> has_side{};
  bool has_counted = false;
  for_each_part(Part::scope(unit), [&](Part part) {
    if (part.is_scope) return;
    const Site& site = frames.site(part.id);
    has_counted |= site.counted;
    for (std::uint32_t i = 0; i < site.branches.size; ++i) {
      const BranchKind kind = frames.branch({part.id, i}).kind;
      if (kind != BranchKind::Input && kind != BranchKind::Output) continue;
      has_side[side_of(kind)] = true;
      offers.push_back({frames.offer({part.id, i}).port, static_cast<std::uint32_t>(offers.size()), part.id,
                        side_of(kind)});
    }
  });
  if (has_counted) count_heads(unit);
  if (!has_side[Senders] || !has_side[Receivers]) return;

  std::ranges::sort(offers, {},
                    [](const UnitOffer& offer) { return std::uint64_t{offer.port} << 32U | offer.order; });
  std::vector<std::pair<std::uint32_t, Scope::Exclusion>> found;
  for (auto first = offers.begin(); first != offers.end();) {
    const auto last =
        std::find_if(first, offers.end(), [&](const UnitOffer& offer) { return offer.port != first->port; });
    if (std::any_of(first, last, [&](const UnitOffer& offer) { return offer.side != first->side; })) {
      const std::int64_t pairs =
          ExclusionCounter(*this, unit, heap.serial(Value::name(first->port))).count({first, last});
      if (pairs > 0) found.push_back({first->order, {first->port, pairs}});
    }
    first = last;
  }
  std::ranges::sort(found, {}, [](const auto& entry) { return entry.first; });
  for (const auto& [order, exclusion] : found) {
    scopes[unit].exclusions.push_back(exclusion);
    ports.exclude(exclusion.port, exclusion.pairs);
  }
}

// A choice is one process, so it counts once for each definition that its branches come from. A spare copy
// has not started, and does not count.
void Soup::count_heads(ScopeId unit) {
  std::vector<DefinitionId>& heads = scopes[unit].heads;
  for (std::vector<ScopeId> to_visit{unit}; !to_visit.empty();) {
    const Scope& scope = scopes[to_visit.back()];
    to_visit.pop_back();
    if (scope.kind == ScopeKind::Replication) continue;
    const auto first = std::ssize(heads);
    for (const Part part : scope.parts) {
      if (part.is_scope) {
        to_visit.push_back(part.id);
      } else if (const Site& site = frames.site(part.id);
                 site.counted &&
                 (scope.kind != ScopeKind::Choice ||
                  std::find(heads.begin() + first, heads.end(), site.definition) == heads.end())) {
        heads.push_back(site.definition);
      }
    }
  }
  for (const DefinitionId head : heads) ++counts_[head];
  if (head_watcher != nullptr && !heads.empty()) head_watcher->changed(Part::scope(unit), 1);
}

std::uint32_t Soup::count_where(Part whole, const std::function<bool(Frame)>& wanted) const {
  if (!whole.is_scope) return wanted(whole.id) ? 1 : 0;
  std::uint32_t count = 0;
  for (std::vector<ScopeId> to_visit{whole.id}; !to_visit.empty();) {
    const Scope& scope = scopes[to_visit.back()];
    to_visit.pop_back();
    if (scope.kind == ScopeKind::Replication) continue;
    std::uint32_t here = 0;
    for (const Part part : scope.parts) {
      if (part.is_scope) to_visit.push_back(part.id);
      if (!part.is_scope && wanted(part.id)) ++here;
    }
    count += scope.kind == ScopeKind::Choice ? std::min(here, 1U) : here;
  }
  return count;
}

void Soup::unseal(ScopeId unit) {
  Scope& scope = scopes[unit];
  for (const Scope::Exclusion& exclusion : scope.exclusions) ports.exclude(exclusion.port, -exclusion.pairs);
  for (const DefinitionId head : scope.heads) --counts_[head];
  if (head_watcher != nullptr && !scope.heads.empty()) head_watcher->changed(Part::scope(unit), -1);
  scope.exclusions.clear();
  scope.heads.clear();
}

std::vector<ScopeId> Soup::ways_to_meet(const Heap& heap, NameId port, Party sender, Party receiver) const {
  const bool same_frame = sender.frame == receiver.frame;
  std::vector<ScopeId> common = tentative_scopes_above(*this, sender.frame);
  const std::vector<ScopeId> other = tentative_scopes_above(*this, receiver.frame);
  common.erase(common.begin(),
               std::mismatch(common.rbegin(), common.rend(), other.rbegin(), other.rend()).first.base());

  const bool within_one_copy =
      same_frame ? frames.site(sender.frame).kind == SiteKind::Server || copies(sender.frame) > 1
                 : common.empty() || scopes[common.front()].kind != ScopeKind::Choice;
  std::vector<ScopeId> ways;
  if (within_one_copy) ways.push_back(kTopScope);
  for (const ScopeId id : common) {
    const Scope& scope = scopes[id];
    if (scope.kind != ScopeKind::Replication || heap.serial(Value::name(port)) > scope.shared_serial)
      continue;
    // Where nothing ties the two parts of a copy together, a second copy would leave just one whole copy
    // more, and P | !P is !P.
    if (!within_one_copy || scope.makes_names || id != common.front()) ways.push_back(id);
  }
  return ways;
}

Step Soup::pair_up(const Heap& heap, NameId port, Party sender, Party receiver, bool same_number,
                   Random& random) const {
  for (;;) {
    if (!tentative(sender.frame) || !tentative(receiver.frame)) {
      const bool itself =
          sender.frame == receiver.frame && same_number && frames.site(sender.frame).kind != SiteKind::Server;
      if (!itself) return {port, sender, receiver};
    } else if (const auto ways = ways_to_meet(heap, port, sender, receiver); !ways.empty()) {
      return {port, sender, receiver, ways[random.below(ways.size())]};
    }
    const Ports::Member output = ports.pick(port, Senders, random);
    const Ports::Member input = ports.pick(port, Receivers, random);
    sender = output.party;
    receiver = input.party;
    same_number = output.number == input.number;
  }
}

}  // namespace nupi
