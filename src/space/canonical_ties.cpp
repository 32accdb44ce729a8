// The rest of canonisation: molecules with ties that refinement cannot break.
#include "space/canonical.hpp"

namespace nupi {

void Canonicaliser::solve(Members members) {
  if (members.size() == 1) return;
  for (std::size_t classes = 0;; recolour(members)) {
    const std::size_t before = std::exchange(classes, rekey(members));
    if (classes == members.size()) {
      sort_by_key(members);
      return;
    }
    if (classes == before) break;
  }
  break_ties(members);
}

void Canonicaliser::break_ties(Members members) {
  const std::vector<std::uint32_t> fixed = fix_unique_names(members);
  if (const std::vector<Members> pieces = split(members); pieces.size() > 1) {
    for (const Members piece : pieces) solve(piece);
    join(members, pieces);
  } else {
    single_out(members);
  }
  for (const std::uint32_t name : fixed) fixed_[name] = 0;
}

std::vector<std::uint32_t> Canonicaliser::fix_unique_names(Members members) {
  sorted_.clear();
  for (const std::uint32_t member : members) {
    for (const std::uint32_t name : names_of(member)) {
      if (fixed_[name] == 0) sorted_.emplace_back(colours_[name], name);
    }
  }
  std::ranges::sort(sorted_);
  sorted_.erase(std::ranges::unique(sorted_).begin(), sorted_.end());
  std::vector<std::uint32_t> fixed;
  for (std::size_t i = 0; i < sorted_.size(); ++i) {
    const auto [colour, name] = sorted_[i];
    if ((i > 0 && sorted_[i - 1].first == colour) ||
        (i + 1 < sorted_.size() && sorted_[i + 1].first == colour))
      continue;
    fixed_[name] = 1;
    fixed.push_back(name);
  }
  return fixed;
}

// Into the pieces that only fixed names connect. The members are reordered, so that each piece is a run.
std::vector<Canonicaliser::Members> Canonicaliser::split(Members members) {
  Partition partition;
  partition.reset(members.size());
  for (std::uint32_t i = 0; i < members.size(); ++i) {
    for (const std::uint32_t name : names_of(members[i])) numbers_[name] = i;
  }
  for (std::uint32_t i = 0; i < members.size(); ++i) {
    for (const std::uint32_t name : names_of(members[i])) {
      if (fixed_[name] == 0) partition.unite(i, numbers_[name]);
    }
  }
  sorted_.clear();
  for (std::uint32_t i = 0; i < members.size(); ++i) sorted_.emplace_back(partition.find(i), members[i]);
  std::ranges::sort(sorted_);
  std::vector<Members> pieces;
  for (std::size_t i = 0, first = 0; i < members.size(); ++i) {
    members[i] = sorted_[i].second;
    if (i + 1 == members.size() || sorted_[i + 1].first != sorted_[i].first) {
      pieces.push_back(members.subspan(first, i + 1 - first));
      first = i + 1;
    }
  }
  return pieces;
}

// Puts solved pieces in order. Equal ones can be swapped.
void Canonicaliser::join(Members members, const std::vector<Members>& pieces) {
  std::vector<std::pair<Certificate, Members>> certified;
  certified.reserve(pieces.size());
  for (const Members piece : pieces) certified.emplace_back(certify(piece), piece);
  std::ranges::sort(certified, {}, [](const auto& entry) -> const Certificate& { return entry.first; });
  order_.clear();
  for (std::size_t i = 0; i < certified.size(); ++i) {
    const auto& [certificate, piece] = certified[i];
    if (i > 0 && certificate == certified[i - 1].first) note_automorphism(certified[i - 1].second, piece);
    order_.insert(order_.end(), piece.begin(), piece.end());
  }
  std::ranges::copy(order_, members.begin());
}

// Tries each particle of the smallest tie as the odd one, and keeps the order with the least certificate.
void Canonicaliser::single_out(Members members) {
  sort_by_key(members);
  Members tie = members;
  for (auto first = members.begin(); first != members.end();) {
    const auto last = std::find_if(first, members.end(),
                                   [&](std::uint32_t member) { return keys_[member] != keys_[*first]; });
    if (last - first > 1 && last - first < std::ssize(tie)) tie = {first, last};
    first = last;
  }
  std::vector<std::pair<std::uint32_t, std::uint64_t>> colours;
  for (const std::uint32_t member : members) {
    for (const std::uint32_t name : names_of(member)) colours.emplace_back(name, colours_[name]);
  }

  struct Leaf {
    std::uint32_t odd_one;
    Certificate certificate;
    std::vector<std::uint32_t> order;
  };
  std::vector<Leaf> leaves;
  const std::size_t first_automorphism = mapped_.size();
  std::vector<std::uint32_t> orbits;
  ++depth_;
  for (const std::uint32_t candidate : tie) {
    if (std::ranges::any_of(leaves,
                            [&](const Leaf& leaf) { return orbits[leaf.odd_one] == orbits[candidate]; }))
      continue;
    Leaf leaf{candidate, {}, {members.begin(), members.end()}};
    marks_[candidate] = depth_;
    solve(leaf.order);
    leaf.certificate = certify(leaf.order);
    marks_[candidate] = 0;
    for (const auto& [name, colour] : colours) colours_[name] = colour;
    if (const auto same = std::ranges::find(leaves, leaf.certificate, &Leaf::certificate);
        same != leaves.end()) {
      note_automorphism(same->order, leaf.order);
    } else {
      leaves.push_back(std::move(leaf));
    }
    orbits = orbits_since(first_automorphism);
  }
  --depth_;
  std::ranges::copy(std::ranges::min_element(leaves, {}, &Leaf::certificate)->order, members.begin());
}

// The members as they would be stored in this order, but with each fixed name as itself.
Canonicaliser::Certificate Canonicaliser::certify(Members members) {
  std::size_t length = 0;
  for (const std::uint32_t member : members) {
    length += 2 + names_of(member).size();
    for (const std::uint32_t name : names_of(member)) numbers_[name] = kNone;
  }
  Certificate certificate;
  certificate.reserve(length);
  std::uint32_t count = 0;
  for (const std::uint32_t member : members) {
    const Particle& particle = particles_->items[member];
    certificate.insert(certificate.end(),
                       {particle.shape->id | std::uint64_t{particle.copies} << 32U, marks_[member]});
    for (const std::uint32_t name : names_of(member)) {
      if (fixed_[name] == 0 && numbers_[name] == kNone) numbers_[name] = count++;
      certificate.push_back(fixed_[name] != 0 ? colours_[name] : numbers_[name]);
    }
  }
  return certificate;
}

void Canonicaliser::note_automorphism(Members from, Members to) {
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (from[i] != to[i]) mapped_.emplace_back(from[i], to[i]);
  }
}

// Those found below a choice keep all earlier choices, so they hold at that choice too.
std::vector<std::uint32_t> Canonicaliser::orbits_since(std::size_t first) const {
  Partition partition;
  partition.reset(particles_->items.size());
  for (const auto& [from, to] : std::span(mapped_).subspan(first)) partition.unite(from, to);
  std::vector<std::uint32_t> orbits(particles_->items.size());
  for (std::uint32_t i = 0; i < orbits.size(); ++i) orbits[i] = partition.find(i);
  return orbits;
}

}  // namespace nupi
