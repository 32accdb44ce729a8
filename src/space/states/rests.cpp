#include "space/states/rests.hpp"

namespace nupi {
namespace {

// No list starts with these bytes, since its first distance counts from -1.
constexpr std::byte kForkMark{0};
constexpr std::byte kAgendaMark{1};

// Appends the sum of two lists, with the second multiplied by `sign`.
void add_lists(std::span<const Change> left, std::span<const Change> right, int sign,
               std::vector<Change>& sum) {
  auto next = left.begin();
  for (Change change : right) {
    for (; next != left.end() && next->molecule < change.molecule; ++next) sum.push_back(*next);
    change.copies *= sign;
    if (next != left.end() && next->molecule == change.molecule) {
      if (__builtin_add_overflow(change.copies, next->copies, &change.copies)) throw std::bad_alloc();
      ++next;
    }
    if (change.copies != 0) sum.push_back(change);
  }
  for (; next != left.end(); ++next) sum.push_back(*next);
}

}  // namespace

std::optional<Rests::Fork> Rests::fork_of(RestId rest) const {
  if (rest == 0 || (rest & kSingle) != 0) return std::nullopt;
  const std::byte* in = table_[rest].data();
  if (*in++ != kForkMark) return std::nullopt;
  Fork fork{read_varint(in)};
  for (RestId& branch : fork.branches) branch = read_varint(in);
  return fork;
}

std::uint32_t Rests::size_if_long(RestId rest) const {
  const std::optional<Fork> fork = fork_of(rest);
  return fork ? fork->size : 0;
}

void Rests::read(RestId rest, std::vector<Change>& molecules) const {
  if (rest == 0) return;
  if ((rest & kSingle) != 0) {
    molecules.push_back({rest ^ kSingle, 1});
    return;
  }
  const Interner::Bytes bytes = table_[rest];
  if (bytes[0] == kForkMark) {
    const Fork fork = *fork_of(rest);
    for (const RestId branch : fork.branches) read(branch, molecules);
    return;
  }
  MoleculeId molecule = kNone;
  for (const std::byte* in = bytes.data(); in != bytes.data() + bytes.size();) {
    const std::uint32_t head = read_varint(in);
    molecule += head >> 1U;
    molecules.push_back({molecule, (head & 1U) != 0 ? static_cast<std::int32_t>(read_varint(in)) : 1});
  }
}

void Rests::read_in_order(RestId rest, std::vector<Change>& molecules) const {
  molecules.clear();
  read(rest, molecules);
  if (molecules.size() > kLongestList) std::ranges::sort(molecules, {}, &Change::molecule);
}

Rests::Result Rests::change(RestId rest, std::span<const Change> changes, std::uint32_t depth) {
  if (changes.empty()) return {rest, 0};
  if (const std::optional<Fork> fork = fork_of(rest)) return change_fork(*fork, changes, depth);
  read_in_order(rest, before_);
  after_.clear();
  add_lists(before_, changes, 1, after_);
  const auto growth = static_cast<std::int32_t>(std::ssize(after_) - std::ssize(before_));
  if (after_.size() <= kLongestList) return {store(after_), growth};
  return {change_fork({}, std::vector(after_), depth).rest, growth};
}

Rests::Result Rests::change_fork(Fork fork, std::span<const Change> changes, std::uint32_t depth) {
  const auto digit_of = [&](const Change& change) { return (change.molecule >> depth * kDigitBits) % kWays; };
  std::uint32_t digits = 0;
  for (const Change& one : changes) digits |= 1U << digit_of(one);
  std::int32_t growth = 0;
  for (; digits != 0; digits &= digits - 1) {
    const auto digit = static_cast<std::uint32_t>(std::countr_zero(digits));
    std::vector<Change>& share = shares_[depth];
    share.clear();
    std::ranges::copy_if(changes, std::back_inserter(share),
                         [&](const Change& one) { return digit_of(one) == digit; });
    const Result branch = change(fork.branches[digit], share, depth + 1);
    fork.branches[digit] = branch.rest;
    growth += branch.growth;
  }
  fork.size += static_cast<std::uint32_t>(growth);
  if (fork.size > kLongestList) return {store(fork), growth};
  after_.clear();
  for (const RestId branch : fork.branches) read(branch, after_);
  std::ranges::sort(after_, {}, &Change::molecule);
  return {store(after_), growth};
}

// Each molecule is its distance from the one before, with a flag for a count of copies.
RestId Rests::store(std::span<const Change> list) {
  if (list.empty()) return 0;
  if (list.back().molecule >= INT32_MAX) throw std::bad_alloc();
  if (list.size() == 1 && list[0].copies == 1) return kSingle | list[0].molecule;
  std::array<std::byte, 2 * kLongestVarint * kLongestList> bytes;
  std::byte* out = bytes.data();
  MoleculeId last = kNone;
  for (const auto [molecule, copies] : list) {
    out = write_varint(out, (molecule - std::exchange(last, molecule)) << 1U | (copies > 1 ? 1U : 0U));
    if (copies > 1) out = write_varint(out, static_cast<std::uint32_t>(copies));
  }
  return intern({bytes.data(), out});
}

RestId Rests::store(const Fork& fork) {
  std::array<std::byte, 1 + kLongestVarint*(kWays + 1)> bytes{kForkMark};
  std::byte* out = write_varint(bytes.data() + 1, fork.size);
  for (const RestId branch : fork.branches) out = write_varint(out, branch);
  return intern({bytes.data(), out});
}

RestId Rests::with_agenda(RestId bare, AgendaId agenda) {
  std::array<std::byte, 1 + 2 * kLongestVarint> bytes{kAgendaMark};
  return intern({bytes.data(), write_varint(write_varint(bytes.data() + 1, bare), agenda)});
}

std::pair<RestId, AgendaId> Rests::split(RestId rest) const {
  if (rest == 0 || (rest & kSingle) != 0 || table_[rest][0] != kAgendaMark) return {rest, 0};
  const std::byte* in = table_[rest].data() + 1;
  const RestId bare = read_varint(in);
  return {bare, read_varint(in)};
}

RestId Rests::intern(Interner::Bytes bytes) {
  const RestId rest = table_.intern(bytes);
  if (rest >= kSingle) throw std::bad_alloc();
  return rest;
}

void Rests::difference(RestId from, RestId to, std::vector<Change>& changes) {
  if (from == to) return;
  const std::optional<Fork> old_fork = fork_of(from);
  if (const std::optional<Fork> new_fork = fork_of(to); old_fork && new_fork) {
    for (std::size_t digit = 0; digit < kWays; ++digit)
      difference(old_fork->branches[digit], new_fork->branches[digit], changes);
    return;
  }
  read_in_order(from, before_);
  read_in_order(to, after_);
  add_lists(after_, before_, -1, changes);
}

}  // namespace nupi
