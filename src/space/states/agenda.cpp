#include "space/states/agenda.hpp"

#include <boost/container_hash/hash.hpp>
#include <cstring>

namespace nupi {
namespace {

// Most gaps between timers are a few thousandths, and take a byte or two. Any other follows this mark whole.
constexpr std::uint32_t kOddGap = 1;
constexpr std::int64_t kThousand = 1000;
constexpr std::int64_t kThousandth = Time::kParts / kThousand;

std::byte* write_gap(std::byte* out, Time gap) {
  if (gap.units < INT32_MAX / kThousand && gap.parts % kThousandth == 0)
    return write_varint(out, static_cast<std::uint32_t>(gap.units * kThousand + gap.parts / kThousandth)
                                 << 1U);
  out = write_varint(out, kOddGap);
  std::memcpy(out, &gap, sizeof gap);
  return out + sizeof gap;
}

Time read_gap(const std::byte*& in) {
  const std::uint32_t code = read_varint(in);
  if (code != kOddGap) return {(code >> 1U) / kThousand, (code >> 1U) % kThousand * kThousandth};
  Time gap;
  std::memcpy(&gap, std::exchange(in, in + sizeof gap), sizeof gap);
  return gap;
}

bool comes_before(const Agenda::Entry& a, const Agenda::Entry& b) {
  return a.left == b.left ? a.timeless < b.timeless : a.left.precedes(b.left);
}

}  // namespace

std::span<const Agenda::Entry> Agenda::entries() {
  if (read_id_ == id_) return entries_;
  read_id_ = kNone;
  entries_.clear();
  const Interner::Bytes bytes = universe_.agendas[id_];
  Time left;
  for (const std::byte* in = bytes.data(); in != bytes.data() + bytes.size();) {
    Entry& entry = entries_.emplace_back();
    entry.left = left = left + read_gap(in);
    const std::uint32_t head = read_varint(in);
    entry.timeless = head >> 1U;
    entry.copies = (head & 1U) != 0 ? static_cast<std::int32_t>(read_varint(in)) : 1;
  }
  read_id_ = id_;
  return entries_;
}

// A process falls asleep in every interleaving of the others' steps, and most of those share an agenda.
AgendaId Agenda::with(std::span<Entry> arrivals) {
  constexpr std::size_t kAdditions = 1024;
  if (arrivals.size() != 1 || id_ == kNone) return merged(arrivals);
  const Entry& entry = arrivals[0];
  additions_.resize(kAdditions);
  const std::size_t hash =
      boost::hash_value(std::tie(id_, entry.timeless, entry.left.units, entry.left.parts));
  Addition& known = additions_[hash % kAdditions];
  if (known.from != id_ || known.entry != entry) known = {id_, merged(arrivals), entry};
  return known.to;
}

AgendaId Agenda::merged(std::span<Entry> arrivals) {
  const std::span<const Entry> present = entries();
  std::ranges::sort(arrivals, comes_before);
  merged_.clear();
  auto next = present.begin();
  for (const Entry& arrival : arrivals) {
    const auto end = std::upper_bound(next, present.end(), arrival, comes_before);
    merged_.insert(merged_.end(), std::exchange(next, end), end);
    if (merged_.empty() || comes_before(merged_.back(), arrival)) {
      merged_.push_back(arrival);
    } else if (__builtin_add_overflow(merged_.back().copies, arrival.copies, &merged_.back().copies)) {
      throw std::bad_alloc();
    }
  }
  merged_.insert(merged_.end(), next, present.end());
  return store(merged_);
}

void Agenda::advance(std::size_t dropped, Time delay) {
  const std::span<const Entry> kept = entries().subspan(dropped);
  merged_.assign(kept.begin(), kept.end());
  entries_.swap(merged_);
  for (Entry& entry : entries_) entry.left = entry.left - delay;
  id_ = read_id_ = entries_.empty() ? 0 : kNone;
}

// Each entry is its gap after the one before, and its molecule with a flag for a count of copies.
AgendaId Agenda::store(std::span<const Entry> entries) {
  universe_.poll(entries.size());
  bytes_.resize(std::max(bytes_.size(), entries.size() * (sizeof(Time) + 3 * kLongestVarint)));
  std::byte* out = bytes_.data();
  Time last;
  for (const auto& [left, timeless, copies] : entries) {
    out = write_gap(out, left - std::exchange(last, left));
    out = write_varint(out, timeless << 1U | (copies > 1 ? 1U : 0U));
    if (copies > 1) out = write_varint(out, static_cast<std::uint32_t>(copies));
  }
  return universe_.agendas.intern(Interner::Bytes(bytes_.data(), out));
}

}  // namespace nupi
