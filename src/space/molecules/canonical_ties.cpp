// The rest of canonisation: molecules with ties that refinement cannot break.
#include "space/molecules/canonical.hpp"

namespace nupi {

Symmetries Canonicaliser::break_ties(Members members) {
  tied_ = true;
  const std::vector<std::uint32_t> fixed = fix_unique_names(members);
  Symmetries symmetries;
  if (const std::vector<Members> pieces = split(members); pieces.size() > 1) {
    symmetries = join(members, pieces);
  } else if (only_wiring_) {
    symmetries = try_all(members);
  } else {
    try_orbits(members);
  }
  for (const std::uint32_t name : fixed) fixed_[name] = 0;
  fixed_count_ -= static_cast<std::uint32_t>(fixed.size());
  return symmetries;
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
    fixed_[name] = ++fixed_count_;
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

// Solves the pieces and puts them in order. Equal ones can be swapped.
Symmetries Canonicaliser::join(Members members, const std::vector<Members>& pieces) {
  // Pieces are many and small, so their certificates and symmetries are slices of two lists.
  struct Solved {
    Members members;
    Slice symmetries;
    Slice certificate;
  };
  Symmetries inner;
  Certificate words;
  const auto since = [](std::size_t first, std::size_t end) {
    return Slice{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end - first)};
  };
  std::vector<Solved> solved;
  solved.reserve(pieces.size());
  for (const Members piece : pieces) {
    const std::size_t first_symmetry = inner.size();
    const std::size_t first_word = words.size();
    if (piece.size() > 1) std::ranges::move(solve(piece), std::back_inserter(inner));
    certify(piece, words);
    solved.push_back({piece, since(first_symmetry, inner.size()), since(first_word, words.size())});
  }
  const auto certificate = [&](const Solved& piece) {
    return std::span(words).subspan(piece.certificate.first, piece.certificate.size);
  };
  std::ranges::sort(solved, std::ranges::lexicographical_compare, certificate);

  Symmetries symmetries;
  order_.clear();
  for (std::size_t i = 0, first = 0; i < solved.size(); ++i) {
    for (Symmetry& symmetry : std::span(inner).subspan(solved[i].symmetries.first, solved[i].symmetries.size))
      symmetries.emplace_back(std::move(symmetry)).first += static_cast<std::uint32_t>(order_.size());
    order_.insert(order_.end(), solved[i].members.begin(), solved[i].members.end());
    if (i + 1 < solved.size() && std::ranges::equal(certificate(solved[i]), certificate(solved[i + 1]))) {
      if (!only_wiring_) note_automorphism(solved[i].members, solved[i + 1].members);
      continue;
    }
    const auto count = static_cast<std::uint32_t>(i + 1 - std::exchange(first, i + 1));
    const auto length = static_cast<std::uint32_t>(solved[i].members.size());
    if (only_wiring_ && count > 1)
      symmetries.push_back({static_cast<std::uint32_t>(order_.size()) - count * length, length, count});
  }
  std::ranges::copy(order_, members.begin());
  return symmetries;
}

Canonicaliser::Members Canonicaliser::smallest_tie(Members members) {
  sort_by_key(members);
  Members tie = members;
  for (auto first = members.begin(); first != members.end();) {
    const auto last = std::find_if(first, members.end(),
                                   [&](std::uint32_t member) { return keys_[member] != keys_[*first]; });
    if (last - first > 1 && last - first < std::ssize(tie)) tie = {first, last};
    first = last;
  }
  return tie;
}

Canonicaliser::Leaf Canonicaliser::single_out(Members members, std::uint32_t odd_one) {
  std::vector<std::pair<std::uint32_t, std::uint64_t>> colours;
  for (const std::uint32_t member : members) {
    for (const std::uint32_t name : names_of(member)) colours.emplace_back(name, colours_[name]);
  }
  Leaf leaf{odd_one, {members.begin(), members.end()}};
  marks_[odd_one] = ++depth_;
  leaf.symmetries = solve(leaf.order);
  certify(leaf.order, leaf.certificate);
  marks_[odd_one] = 0;
  --depth_;
  for (const auto& [name, colour] : colours) colours_[name] = colour;
  return leaf;
}

// Singles out a particle from each orbit of the smallest tie, and keeps the order with the least certificate.
void Canonicaliser::try_orbits(Members members) {
  std::vector<Leaf> leaves;
  const std::size_t first_automorphism = mapped_.size();
  std::vector<std::uint32_t> orbits;
  for (const std::uint32_t candidate : smallest_tie(members)) {
    if (std::ranges::any_of(leaves,
                            [&](const Leaf& leaf) { return orbits[leaf.odd_one] == orbits[candidate]; }))
      continue;
    Leaf leaf = single_out(members, candidate);
    if (const auto same = std::ranges::find(leaves, leaf.certificate, &Leaf::certificate);
        same != leaves.end()) {
      note_automorphism(same->order, leaf.order);
    } else {
      leaves.push_back(std::move(leaf));
    }
    orbits = orbits_since(first_automorphism);
  }
  std::ranges::copy(std::ranges::min_element(leaves, {}, &Leaf::certificate)->order, members.begin());
}

// The same with every particle of the tie. Each that gives the least certificate is a way to turn the wiring.
Symmetries Canonicaliser::try_all(Members members) {
  // With more, to try the turns for each step would cost more than to arrange its molecule.
  constexpr std::size_t kMostPlaces = std::size_t{1} << 14U;
  const Members tie = smallest_tie(members);
  given_up_ |= depth_ > 0 || tie.size() * members.size() > kMostPlaces;
  std::vector<Leaf> least;
  for (const std::uint32_t candidate : tie) {
    if (given_up_) return {};
    Leaf leaf = single_out(members, candidate);
    if (!least.empty() && leaf.certificate < least[0].certificate) least.clear();
    if (least.empty() || leaf.certificate == least[0].certificate) least.push_back(std::move(leaf));
  }
  std::ranges::copy(least[0].order, members.begin());
  if (least.size() == 1) return std::move(least[0].symmetries);

  Symmetry symmetry{0, static_cast<std::uint32_t>(members.size()), static_cast<std::uint32_t>(least.size())};
  symmetry.after_turn = std::move(least[0].symmetries);
  std::vector<std::uint32_t> places(particles_->items.size());
  for (std::uint32_t place = 0; place < members.size(); ++place) places[members[place]] = place;
  for (const Leaf& leaf : least) {
    for (const std::uint32_t member : leaf.order) symmetry.turns.push_back(places[member]);
  }
  return {std::move(symmetry)};
}

// Appends the members as they would be stored in this order, but with each fixed name as itself.
void Canonicaliser::certify(Members members, Certificate& certificate) {
  for (const std::uint32_t member : members) {
    for (const std::uint32_t name : names_of(member)) numbers_[name] = kNone;
  }
  std::uint32_t count = 0;
  for (const std::uint32_t member : members) {
    certificate.insert(certificate.end(), {content_of(member), marks_[member]});
    for (const std::uint32_t name : names_of(member)) {
      if (fixed_[name] == 0 && numbers_[name] == kNone) numbers_[name] = count++;
      certificate.push_back(fixed_[name] != 0 ? std::uint64_t{fixed_[name]} << 32U : numbers_[name]);
    }
  }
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
  return partition.leaders();
}

}  // namespace nupi
