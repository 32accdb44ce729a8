// The common cases: refinement alone tells the particles apart, or one of them anchors the rest.
#include "space/molecules/canonical.hpp"

namespace nupi {
namespace {

constexpr std::uint64_t mix(std::uint64_t x) {
  const __uint128_t product = static_cast<__uint128_t>(x ^ 0x2D358DCCAA6C78A5ULL) * 0x8BB84B93962EACC9ULL;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

}  // namespace

bool Canonicaliser::arrange(const Particles& particles, Members members) {
  start(particles, members, false);
  return tied_;
}

std::optional<Symmetries> Canonicaliser::arrange_wiring(const Particles& particles, Members members) {
  Symmetries symmetries = start(particles, members, true);
  return given_up_ ? std::nullopt : std::optional(std::move(symmetries));
}

Symmetries Canonicaliser::start(const Particles& particles, Members members, bool only_wiring) {
  particles_ = &particles;
  only_wiring_ = only_wiring;
  tied_ = given_up_ = false;
  mapped_.clear();
  if (members.size() == 1) return {};
  if (keys_.size() < particles.items.size()) {
    keys_.resize(particles.items.size());
    marks_.resize(particles.items.size());
    placed_.resize(particles.items.size());
  }
  if (colours_.size() < particles.name_count) {
    colours_.resize(particles.name_count);
    fixed_.resize(particles.name_count);
    followed_.resize(particles.name_count);
    first_holder_.resize(particles.name_count);
    numbers_.resize(particles.name_count);
  }
  for (const std::uint32_t member : members) {
    for (const std::uint32_t name : names_of(member)) colours_[name] = 0;
  }
  // Counts of holes seldom tell particles apart, so a wiring's first round only colours its names.
  if (only_wiring) {
    for (const std::uint32_t member : members) keys_[member] = mix(content_of(member));
    recolour(members);
  }
  return solve(members);
}

// Refinement alone would need as many rounds as a ring or a chain is long. A walk or the distances need one.
Symmetries Canonicaliser::solve(Members members) {
  constexpr int kRoundOfDistances = 2;
  constexpr std::size_t kFewToSort = 32;
  if (members.size() == 1) return {};
  holders_.clear();
  std::size_t classes = 0;
  for (int round = 0;; ++round) {
    const std::size_t before = std::exchange(classes, rekey(members));
    // Where shapes count too, a walk keeps one wiring for all the molecules that differ only in those.
    if (classes == members.size() && (only_wiring_ || classes <= kFewToSort)) {
      sort_by_key(members);
      return {};
    }
    if (classes == before) return break_ties(members);
    const Seen rarest = rarest_key();
    if (rarest.count == 1 && walk_from_anchor(members, rarest.member)) return {};
    recolour(members);
    if (round == kRoundOfDistances) colour_by_distance(members, rarest.key);
  }
}

// Gives each particle a key from its shape and the colours of its names. Returns how many keys there are.
std::size_t Canonicaliser::rekey(Members members) {
  const std::size_t mask = std::bit_ceil(2 * members.size()) - 1;
  seen_.assign(mask + 1, {});
  std::size_t classes = 0;
  for (const std::uint32_t member : members) {
    std::uint64_t key = mix(content_of(member)) + marks_[member];
    for (const std::uint32_t name : names_of(member)) key = std::rotl(key, 23) * 5 + colours_[name];
    key = keys_[member] = mix(key) | 1U;

    std::size_t slot = key >> 1U & mask;
    while (seen_[slot].key != 0 && seen_[slot].key != key) slot = (slot + 1) & mask;
    classes += seen_[slot].count == 0 ? 1 : 0;
    seen_[slot] = {key, member, seen_[slot].count + 1};
  }
  return classes;
}

// Adds to each name's colour the keys of the particles that hold it, and in which hole.
void Canonicaliser::recolour(Members members) {
  for (const std::uint32_t member : members) {
    std::uint64_t share = keys_[member];
    for (const std::uint32_t name : names_of(member)) {
      share = mix(share);
      if (fixed_[name] == 0) colours_[name] += share;
    }
  }
}

void Canonicaliser::sort_by_key(Members members) {
  sorted_.clear();
  for (const std::uint32_t member : members) sorted_.emplace_back(keys_[member], member);
  std::ranges::sort(sorted_, {}, [](const auto& entry) { return entry.first; });
  for (std::size_t i = 0; i < members.size(); ++i) members[i] = sorted_[i].second;
}

Canonicaliser::Seen Canonicaliser::rarest_key() const {
  // Less one, the count of an empty slot is the largest.
  return *std::ranges::min_element(
      seen_, {}, [](const Seen& seen) { return __uint128_t{seen.count - 1} << 64U | seen.key; });
}

void Canonicaliser::begin_walk(Members members) {
  const bool linked = !holders_.empty();
  for (const std::uint32_t member : members) {
    placed_[member] = 0;
    for (const std::uint32_t name : names_of(member)) {
      followed_[name] = 0;
      if (!linked) first_holder_[name] = kNone;
    }
  }
  order_.clear();
  if (linked) return;
  for (const std::uint32_t member : members) {
    std::uint32_t hole = 0;
    for (const std::uint32_t name : names_of(member)) {
      holders_.push_back(
          {member, hole++, std::exchange(first_holder_[name], static_cast<std::uint32_t>(holders_.size()))});
    }
  }
}

// Adds to each name's colour how far it is from the particles with this key.
void Canonicaliser::colour_by_distance(Members members, std::uint64_t key) {
  begin_walk(members);
  for (const std::uint32_t member : members) {
    if (keys_[member] != key) continue;
    order_.push_back(member);
    placed_[member] = 1;
  }
  for (std::size_t next = 0, distance = 0; next < order_.size(); ++distance) {
    for (const std::size_t end = order_.size(); next < end; ++next) {
      for (const std::uint32_t name : names_of(order_[next])) {
        if (fixed_[name] != 0 || std::exchange(followed_[name], 1) != 0) continue;
        colours_[name] += mix(distance);
        for (std::uint32_t at = first_holder_[name]; at != kNone; at = holders_[at].next) {
          if (std::exchange(placed_[holders_[at].member], 1) == 0) order_.push_back(holders_[at].member);
        }
      }
    }
  }
}

// Breadth first from a unique particle. It fails where two holders of a name look alike.
bool Canonicaliser::walk_from_anchor(Members members, std::uint32_t anchor) {
  begin_walk(members);
  order_.push_back(anchor);
  placed_[anchor] = 1;
  for (std::size_t next = 0; order_.size() < members.size(); ++next) {
    for (const std::uint32_t name : names_of(order_[next])) {
      if (std::exchange(followed_[name], 1) != 0) continue;
      sorted_.clear();
      for (std::uint32_t at = first_holder_[name]; at != kNone; at = holders_[at].next) {
        const Holder& holder = holders_[at];
        if (std::exchange(placed_[holder.member], 1) == 0)
          sorted_.emplace_back(keys_[holder.member] + holder.hole, holder.member);
      }
      if (sorted_.size() > 1) std::ranges::sort(sorted_);
      for (std::size_t i = 0; i < sorted_.size(); ++i) {
        if (i > 0 && sorted_[i].first == sorted_[i - 1].first) return false;
        order_.push_back(sorted_[i].second);
      }
    }
  }
  std::ranges::copy(order_, members.begin());
  return true;
}

}  // namespace nupi
