// Which offers of one unit can meet.
//
// Two offers meet within one copy unless the lowest scope that holds both is a choice. They meet across two
// copies of a replication above both if the copies share their channel. A pair counts once, in however many
// ways it can meet.
#include <map>

#include "machine/soup.hpp"

namespace nupi {
namespace {

struct UnitOffer {
  NameId port;
  std::uint32_t order;  // In the walk, since no result may depend on the numbers of ports.
  Frame frame;
  Side side;
};

// Where a scope lies in its unit.
struct Nesting {
  std::uint32_t depth = 0;
  ScopeId replication = kTopScope;  // The innermost that holds it, itself included.
};

// Counts the pairs on one port that cannot meet. The pairs whose lowest scope is s are those within s, less
// those within each of its parts, so the total is a sum over parts and needs no loop over pairs.
class ExclusionCounter {
 public:
  ExclusionCounter(const Soup& soup, std::span<const Nesting> nestings, std::uint64_t serial)
      : soup_(soup), nestings_(nestings), serial_(serial) {}

  // The offers come in the order of the walk.
  std::int64_t count(std::span<const UnitOffer> offers) {
    const ScopeId top =
        lowest_above(soup_.frames.scope(offers.front().frame), soup_.frames.scope(offers.back().frame));
    std::int64_t excluded = 0;
    for (std::size_t i = 0; i < offers.size();) {
      const Frame frame = offers[i].frame;
      Sides own{};
      for (; i < offers.size() && offers[i].frame == frame; ++i) ++own[offers[i].side];
      const ScopeId scope = soup_.frames.scope(frame);
      const bool apart = soup_.frames.site(frame).kind != SiteKind::Server && !copied(scope);
      excluded += pairs(own) * (int{apart} - int{separates(scope)});
      add(scope, own);
    }
    // Deepest first, each scope hands its offers up to its parent.
    for (auto next = within_.begin(); next->first.second != top; next = within_.erase(next)) {
      const ScopeId scope = next->first.second;
      const ScopeId parent = soup_.scopes[scope].parent;
      excluded += pairs(next->second) * (int{separates(scope)} - int{separates(parent)});
      add(parent, next->second);
    }
    return excluded + (separates(top) ? pairs(within_.begin()->second) : 0);
  }

 private:
  using Sides = std::array<std::int64_t, 2>;
  static std::int64_t pairs(const Sides& sides) { return sides[Senders] * sides[Receivers]; }

  void add(ScopeId scope, const Sides& sides) {
    Sides& sum = within_[{nestings_[scope].depth, scope}];
    sum = {sum[Senders] + sides[Senders], sum[Receivers] + sides[Receivers]};
  }

  [[nodiscard]] ScopeId lowest_above(ScopeId a, ScopeId b) const {
    while (a != b) {
      ScopeId& deeper = nestings_[a].depth > nestings_[b].depth ? a : b;
      deeper = soup_.scopes[deeper].parent;
    }
    return a;
  }

  [[nodiscard]] bool separates(ScopeId scope) const {
    return soup_.scopes[scope].kind == ScopeKind::Choice && !copied(scope);
  }

  // Whether a second copy of what is in this scope would offer on the same port.
  [[nodiscard]] bool copied(ScopeId scope) const {
    const ScopeId replication = nestings_[scope].replication;
    return replication != kTopScope && serial_ <= soup_.scopes[replication].shared_serial;
  }

  const Soup& soup_;
  std::span<const Nesting> nestings_;
  std::uint64_t serial_;
  std::map<std::pair<std::uint32_t, ScopeId>, Sides, std::greater<>> within_;
};

bool holds_own_name(const Soup& soup, const Heap& heap, ScopeId replication) {
  const auto is_own = [&](Value value) {
    return heap.serial(value) > soup.scopes[replication].shared_serial;
  };
  bool holds = false;
  soup.for_each_part(Part::scope(replication), [&](Part part) {
    const Frame frame = part.is_scope ? soup.scopes[part.id].frame : part.id;
    holds |= frame != kNoFrame && std::ranges::any_of(soup.frames.variables(frame), is_own);
  });
  return holds;
}

std::vector<ScopeId> tentative_scopes_above(const Soup& soup, Frame frame) {
  std::vector<ScopeId> path;
  for (ScopeId id = soup.frames.scope(frame); soup.scopes[id].tentative; id = soup.scopes[id].parent)
    path.push_back(id);
  return path;
}

}  // namespace

void Soup::seal(const Heap& heap, ScopeId unit) {
  thread_local std::vector<UnitOffer> offers;
  thread_local std::vector<Nesting> nestings;  // By ScopeId.
  offers.clear();
  nestings.resize(std::max(nestings.size(), scopes.size()));
  nestings[scopes[unit].parent] = {};
  std::array<bool, 2> has_side{};
  bool has_counted = false;
  for_each_part(Part::scope(unit), [&](Part part) {
    if (part.is_scope) {
      const Nesting& outer = nestings[scopes[part.id].parent];
      nestings[part.id] = {outer.depth + 1,
                           scopes[part.id].kind == ScopeKind::Replication ? part.id : outer.replication};
      return;
    }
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
          ExclusionCounter(*this, nestings, heap.serial(Value::name(first->port))).count({first, last});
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
  common.erase(
      common.begin(),
      std::ranges::mismatch(common.rbegin(), common.rend(), other.rbegin(), other.rend()).in1.base());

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
    if (!within_one_copy || id != common.front() || holds_own_name(*this, heap, id)) ways.push_back(id);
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
