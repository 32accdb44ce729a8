#include "space/states/agenda.hpp"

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

void Agenda::read(AgendaId id) {
  if (id == id_) return;
  id_ = kNone;
  entries_.clear();
  const Interner::Bytes bytes = table_[id];
  Time left;
  for (const std::byte* in = bytes.data(); in != bytes.data() + bytes.size();) {
    Entry& entry = entries_.emplace_back();
    entry.left = left = left + read_gap(in);
    const std::uint32_t head = read_varint(in);
    entry.timeless = head >> 1U;
    entry.copies = (head & 1U) != 0 ? static_cast<std::int32_t>(read_varint(in)) : 1;
  }
  id_ = id;
}

void Agenda::make_draft(std::span<Entry> changes) {
  std::ranges::sort(changes, comes_before);
  draft_.clear();
  auto next = entries_.begin();
  for (const Entry& change : changes) {
    const auto end = std::upper_bound(next, entries_.end(), change, comes_before);
    draft_.insert(draft_.end(), std::exchange(next, end), end);
    if (draft_.empty() || comes_before(draft_.back(), change)) {
      draft_.push_back(change);
    } else if (__builtin_add_overflow(draft_.back().copies, change.copies, &draft_.back().copies)) {
      throw std::bad_alloc();
    } else if (draft_.back().copies == 0) {
      draft_.pop_back();
    }
  }
  draft_.insert(draft_.end(), next, entries_.end());
}

void Agenda::adopt_draft(Time passed) {
  entries_.swap(draft_);
  for (Entry& entry : entries_) entry.left = entry.left - passed;
  id_ = kNone;
}

// Each entry is its gap after the one before, and its molecule with a flag for a count of copies.
AgendaId Agenda::store(std::span<const Entry> entries) {
  bytes_.resize(std::max(bytes_.size(), entries.size() * (sizeof(Time) + 3 * kLongestVarint)));
  std::byte* out = bytes_.data();
  Time last;
  for (const auto& [left, timeless, copies] : entries) {
    out = write_gap(out, left - std::exchange(last, left));
    out = write_varint(out, timeless << 1U | (copies > 1 ? 1U : 0U));
    if (copies > 1) out = write_varint(out, static_cast<std::uint32_t>(copies));
  }
  return table_.intern(Interner::Bytes(bytes_.data(), out));
}

}  // namespace nupi
