#include "space/molecules/wirings.hpp"

namespace nupi {

Layout Wirings::layout_of(const Particles& particles) {
  write_key(particles);
  auto found = known_.find(key_);
  if (found == known_.end()) {
    // A false sign that it was known before only makes the allowance grow. A small search keeps no signs.
    constexpr std::size_t kSigns = 1U << 23U;
    if (has_forgotten_) allowance_.note_learnt(static_cast<std::uint32_t>(WordsHash()(key_) % kSigns));
    if (allowance_.is_spent(words_, 0)) {
      known_.clear();
      parts_.clear();
      orders_.clear();
      symmetries_.clear();
      words_ = 0;
      has_forgotten_ = true;
    }
    found = known_.emplace(key_, work_out(particles)).first;
  }
  const auto [parts, order] = found->second;
  return {std::span(parts_).subspan(parts.first, parts.size),
          std::span(orders_).subspan(order.first, order.size)};
}

// The wiring that the particles were read with, those that have left it, and the names of those that have
// come.
void Wirings::write_key(const Particles& particles) {
  key_.assign(1, particles.wiring);
  for (std::uint32_t i = 0; i < particles.wired; ++i) {
    if (particles.items[i].copies == 0) key_.push_back(i);
  }
  key_.push_back(kNone);
  for (const Particle& particle : std::span(particles.items).subspan(particles.wired)) {
    key_.push_back(particle.copies == 0 ? kNone : particle.shape->header.holes);
    if (particle.copies == 0) continue;
    for (const std::uint32_t name : particles.names_of(particle)) key_.push_back(name);
  }
}

Wirings::Known Wirings::work_out(const Particles& particles) {
  const auto size = static_cast<std::uint32_t>(particles.items.size());
  partition_.reset(size);
  numbers_.assign(particles.name_count, kNone);
  for (std::uint32_t i = 0; i < size; ++i) {
    if (particles.items[i].copies == 0) continue;
    for (const std::uint32_t name : particles.names_of(particles.items[i])) {
      if (numbers_[name] == kNone) {
        numbers_[name] = i;
      } else {
        partition_.unite(i, numbers_[name]);
      }
    }
  }
  grouped_.clear();
  for (std::uint32_t i = 0; i < size; ++i) {
    if (particles.items[i].copies > 0) grouped_.push_back(std::uint64_t{partition_.find(i)} << 32U | i);
  }
  if (!std::ranges::is_sorted(grouped_)) std::ranges::sort(grouped_);

  Known known{{static_cast<std::uint32_t>(parts_.size())},
              {static_cast<std::uint32_t>(orders_.size()), static_cast<std::uint32_t>(grouped_.size())}};
  for (std::size_t i = 0, first = 0; i < grouped_.size(); ++i) {
    orders_.push_back(static_cast<std::uint32_t>(grouped_[i]));
    if (i + 1 < grouped_.size() && grouped_[i + 1] >> 32U == grouped_[i] >> 32U) continue;
    add_part(particles, std::span(orders_).last(i + 1 - first));
    ++known.parts.size;
    first = i + 1;
  }
  constexpr std::size_t kOverhead = 24;
  words_ += kOverhead + key_.size() + known.order.size + 4 * known.parts.size;
  return known;
}

void Wirings::add_part(const Particles& particles, Canonicaliser::Members members) {
  Layout::Part part{static_cast<std::uint32_t>(members.size())};
  const auto is_like_first = [&](std::uint32_t member) {
    return std::ranges::equal(particles.names_of(particles.items[member]),
                              particles.names_of(particles.items[members[0]]));
  };
  // Most small molecules are particles with the same names, which can stand in any order.
  if (std::ranges::all_of(members.subspan(1), is_like_first)) {
    part.wiring = intern(particles, members);
    if (part.size > 1) {
      Symmetries& symmetries = symmetries_[part.wiring];
      if (symmetries.empty()) symmetries.push_back({0, 1, part.size});
      part.symmetries = &symmetries;
    }
  } else if (std::optional<Symmetries> symmetries = canonicaliser_.arrange_wiring(particles, members)) {
    part.wiring = intern(particles, members);
    if (!symmetries->empty()) {
      const auto [entry, is_new] = symmetries_.try_emplace(part.wiring, *std::move(symmetries));
      part.symmetries = &entry->second;
      for (const Symmetry& symmetry : entry->second) words_ += is_new ? 32 + symmetry.turns.size() : 0;
    }
  }
  parts_.push_back(part);
}

// For each particle, its count of names and then those, numbered as they first appear.
WiringId Wirings::intern(const Particles& particles, std::span<const std::uint32_t> members) {
  numbers_.resize(std::max<std::size_t>(numbers_.size(), particles.name_count));
  std::size_t count = members.size();
  for (const std::uint32_t member : members) {
    count += particles.items[member].shape->header.holes;
    for (const std::uint32_t name : particles.names_of(particles.items[member])) numbers_[name] = kNone;
  }
  bytes_.resize(std::max(bytes_.size(), count * kLongestVarint));
  std::byte* out = bytes_.data();
  std::uint32_t names = 0;
  for (const std::uint32_t member : members) {
    const Particle& particle = particles.items[member];
    out = write_varint(out, particle.shape->header.holes);
    for (const std::uint32_t name : particles.names_of(particle)) {
      if (numbers_[name] == kNone) numbers_[name] = names++;
      out = write_varint(out, numbers_[name]);
    }
  }
  const WiringId wiring = universe_.wirings.intern(Interner::Bytes(bytes_.data(), out));
  if (wiring > INT32_MAX) throw std::bad_alloc();
  return wiring;
}

void Wirings::read(WiringId wiring, Particles& particles) const {
  const Interner::Bytes bytes = universe_.wirings[wiring];
  particles.clear();
  particles.wiring = wiring;
  particles.names.resize(bytes.size());
  std::uint32_t* out = particles.names.data();
  std::uint32_t name_count = 0;
  std::uint32_t count = 0;
  for (const std::byte* in = bytes.data(); in != bytes.data() + bytes.size(); ++count) {
    for (std::uint32_t holes = read_varint(in); holes > 0; --holes)
      name_count = std::max(name_count, (*out++ = read_varint(in)) + 1);
  }
  particles.names.resize(static_cast<std::size_t>(out - particles.names.data()));
  particles.name_count = name_count;
  particles.wired = count;
}

}  // namespace nupi
