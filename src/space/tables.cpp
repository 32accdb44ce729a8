#include "space/tables.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <thread>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "program/buffer.hpp"

namespace nupi {
namespace {

std::uint64_t hash_of(Interner::Bytes key) { return XXH3_64bits(key.data(), key.size()); }

}  // namespace

Block::Block(std::size_t bytes) : bytes_(bytes) {
  if (bytes < kHugePage / 16) {
    start_ = std::calloc(bytes, 1);
    if (start_ == nullptr) throw std::bad_alloc();
    return;
  }
  // A large one is mapped with a page to spare, to start at the edge of a huge one.
  const std::size_t spare = bytes < kHugePage ? 0 : kHugePage;
  std::size_t room = mapped_ = bytes + spare;
  void* const mapping = start_ =
      mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  if (spare == 0) return;
  std::align(kHugePage, bytes, start_, room);
  // The spare page would count against a limit on the address space.
  const std::size_t lead = mapped_ - room;
  mapped_ = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  if (lead > 0) munmap(mapping, lead);
  if (room > mapped_) munmap(as<std::byte>() + mapped_, room - mapped_);
  mapped_ = std::min(mapped_, room);
#ifdef MADV_HUGEPAGE
  madvise(start_, bytes, MADV_HUGEPAGE);
#endif
}

Block::~Block() {
  if (mapped_ == 0) {
    std::free(start_);
  } else {
    munmap(start_, mapped_);
  }
}

void Block::discard(std::size_t offset) const {
  if (mapped_ > 0) madvise(start_, offset / kHugePage * kHugePage, MADV_DONTNEED);
}

void IndexTable::SpinLock::wait() {
  constexpr int kSpins = 200;  // The lock is held for moments, unless its shard is growing.
  for (int tries = 0;
       held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire);) {
    if (++tries >= kSpins) {
      tries = 0;
      std::this_thread::yield();
    }
  }
}

IndexTable::IndexTable() {
  constexpr std::size_t kFirstSlots = 16;
  for (std::size_t i = 0; i < kShards; ++i) {
    current_[i] = shards_[i].generations.emplace_back(std::make_unique<Slots>(kFirstSlots)).get();
    bytes_ += current_[i].load()->block.bytes();
  }
}

void IndexTable::grow(std::size_t shard) {
  const Slots& old = *shards_[shard].generations.back();
  const Slots& wider = *shards_[shard].generations.emplace_back(std::make_unique<Slots>(2 * (old.mask + 1)));
  for (std::size_t at = 0; at <= old.mask; ++at) {
    if (const std::uint64_t entry = old.entries[at].load(std::memory_order_relaxed); entry != 0)
      put(wider, entry);
  }
  current_[shard].store(&wider, std::memory_order_release);
  bytes_ += wider.block.bytes();
}

void IndexTable::tidy() {
  for (Shard& shard : shards_) {
    for (; shard.generations.size() > 1; shard.generations.erase(shard.generations.begin())) {
      bytes_ -= shard.generations.front()->block.bytes();
    }
  }
}

std::uint32_t Interner::intern(Bytes key) { return intern(key, hash_of(key)); }

std::uint32_t Interner::intern(Bytes key, std::uint64_t hash) {
  const auto equal = [&](std::uint32_t number) {
    const Bytes known = (*this)[number];
    return known.size() == key.size() &&
           (key.empty() || std::memcmp(known.data(), key.data(), key.size()) == 0);
  };
  if (const std::uint32_t known = table_.find(hash, equal); known != kNone) return known;
  return table_.add(hash, equal, [&](std::uint32_t number) {
    keys_.set(number, store(piles_[IndexTable::shard_of(hash)], key));
  });
}

// A lookup goes from the slot to the key's address, and from there to the key.
void Interner::intern_all(std::span<const Bytes> keys, std::vector<std::uint32_t>& numbers) {
  constexpr std::size_t kGroup = 32;
  numbers.resize(keys.size());
  std::array<std::uint64_t, kGroup> hashes;
  for (std::size_t first = 0; first < keys.size(); first += kGroup) {
    const std::size_t count = std::min(kGroup, keys.size() - first);
    const std::span guesses = std::span(numbers).subspan(first, count);
    for (std::size_t i = 0; i < count; ++i) table_.prefetch(hashes[i] = hash_of(keys[first + i]));
    for (std::size_t i = 0; i < count; ++i) {
      guesses[i] = table_.find(hashes[i], [](std::uint32_t /*number*/) { return true; });
      if (guesses[i] != kNone) __builtin_prefetch(static_cast<const void*>(&keys_[guesses[i]]));
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (guesses[i] == kNone) continue;
      __builtin_prefetch(keys_[guesses[i]]);
      __builtin_prefetch(keys_[guesses[i]] + keys[first + i].size());
    }
    for (std::size_t i = 0; i < count; ++i) guesses[i] = intern(keys[first + i], hashes[i]);
  }
}

const std::byte* Interner::store(Pile& pile, Bytes key) {
  constexpr std::size_t kFirstBlock = 1024;
  const std::size_t needed = kLongestVarint + key.size();
  if (pile.blocks.empty() || pile.used + needed > pile.blocks.back()->bytes()) {
    const std::size_t usual =
        pile.blocks.empty() ? kFirstBlock : std::min(2 * pile.blocks.back()->bytes(), kHugePage);
    stored_ += pile.blocks.emplace_back(std::make_unique<Block>(std::max(usual, needed)))->bytes();
    pile.used = 0;
  }
  std::byte* const start = pile.blocks.back()->as<std::byte>() + pile.used;
  const std::byte* const end =
      std::ranges::copy(key, write_varint(start, static_cast<std::uint32_t>(key.size()))).out;
  pile.used += static_cast<std::size_t>(end - start);
  return start;
}

}  // namespace nupi
