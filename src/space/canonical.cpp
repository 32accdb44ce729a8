// The common cases: refinement alone tells the particles apart, or one of them anchors the rest.
#include "space/canonical.hpp"

namespace nupi {
namespace {

constexpr std::uint64_t mix(std::uint64_t x) {
  const __uint128_t product = static_cast<__uint128_t>(x ^ 0x2D358DCCAA6C78A5ULL) * 0x8BB84B93962EACC9ULL;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

}  // namespace

bool Canonicaliser::arrange(const Particles& particles, Members members) {
  particles_ = &particles;
  mapped_.clear();
  if (members.size() == 1) return false;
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

  holders_.clear();
  for (std::size_t classes = 0;; recolour(members)) {
    const std::size_t before = std::exchange(classes, rekey(members));
    if (classes == members.size()) {
      sort_by_key(members);
      return false;
    }
    if (classes == before) break;
    if (walk_from_anchor(members)) return false;
  }
  break_ties(members);
  return true;
}

// Gives each particle a key from its shape and the colours of its names. Returns how many keys there are.
std::size_t Canonicaliser::rekey(Members members) {
  const std::size_t mask = std::bit_ceil(2 * members.size()) - 1;
  seen_.assign(mask + 1, {});
  std::size_t classes = 0;
  for (const std::uint32_t member : members) {
    const Particle& particle = particles_->items[member];
    std::uint64_t key = mix(particle.shape->id | std::uint64_t{particle.copies} << 32U) + marks_[member];
    for (const std::uint32_t name : particles_->names_of(particle))
      key = std::rotl(key, 23) * 5 + colours_[name];
    key = keys_[member] = mix(key) | 1U;

    std::size_t slot = key >> 1U & mask;
    while (seen_[slot].key != 0 && seen_[slot].key != key) slot = (slot + 1) & mask;
    const bool is_new = seen_[slot].key == 0;
    classes += is_new ? 1 : 0;
    seen_[slot] = {key, is_new ? member : kNone};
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

void Canonicaliser::link_holders(Members members) {
  for (const std::uint32_t member : members) {
    for (const std::uint32_t name : names_of(member)) first_holder_[name] = kNone;
  }
  for (const std::uint32_t member : members) {
    std::uint32_t hole = 0;
    for (const std::uint32_t name : names_of(member)) {
      holders_.push_back(
          {member, hole++, std::exchange(first_holder_[name], static_cast<std::uint32_t>(holders_.size()))});
    }
  }
}

// Breadth first from the unique particle with the least key. It fails where two holders of a name look alike.
// Refinement would need as many rounds as a ring or a chain is long; this needs one.
bool Canonicaliser::walk_from_anchor(Members members) {
  Seen anchor{UINT64_MAX, kNone};
  for (const Seen& seen : seen_) {
    if (seen.key != 0 && seen.member != kNone && seen.key <= anchor.key) anchor = seen;
  }
  if (anchor.member == kNone) return false;
  if (holders_.empty()) link_holders(members);
  for (const Holder& holder : holders_)
    placed_[holder.member] = followed_[names_of(holder.member)[holder.hole]] = 0;

  order_.assign(1, anchor.member);
  placed_[anchor.member] = 1;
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
