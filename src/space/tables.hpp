// Tables that give each distinct key a number, for all threads at once. Keys are stored whole, so two keys
// get one number only if they are equal. Looking up takes no lock; adding locks one shard.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "space/varint.hpp"
#include "syntax/term.hpp"

namespace nupi {

// Zeroed memory, on huge pages if it is large.
class Block {
 public:
  explicit Block(std::size_t bytes);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(start_);
  }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  // Gives back the memory before this offset, which must not be read again.
  void discard(std::size_t offset) const;

 private:
  std::size_t bytes_;
  std::size_t mapped_ = 0;  // 0 if it is from the heap.
  void* start_ = nullptr;
};

// An array that grows without moving, so that threads can read it meanwhile.
template <class T>
class Segments {
 public:
  const T& operator[](std::uint32_t index) const {
    return segment(index).load(std::memory_order_relaxed)[index % kLength];
  }
  void set(std::uint32_t index, const T& item) {
    if (segment(index).load(std::memory_order_acquire) == nullptr) [[unlikely]] {
      const std::scoped_lock lock(mutex_);
      if (segment(index).load(std::memory_order_relaxed) == nullptr) {
        segment(index).store(
            blocks_.emplace_back(std::make_unique<Block>(kLength * sizeof(T)))->template as<T>(),
            std::memory_order_release);
      }
    }
    segment(index).load(std::memory_order_relaxed)[index % kLength] = item;
  }

 private:
  static constexpr std::size_t kLength = std::size_t{1} << 17U;

  [[nodiscard]] std::atomic<T*>& segment(std::uint32_t index) const {
    return directory_.as<std::atomic<T*>>()[index / kLength];
  }

  Block directory_{(std::size_t{1} << 32U) / kLength * sizeof(T*)};
  std::mutex mutex_;
  std::vector<std::unique_ptr<Block>> blocks_;
};

// From hashes to numbers, by open addressing. The owner keeps the keys and says which are equal.
class IndexTable {
 public:
  static constexpr std::size_t kShards = 16;
  static constexpr std::uint32_t kMaxSize = UINT32_MAX - 65536;

  IndexTable();

  static std::size_t shard_of(std::uint64_t hash) { return hash >> 60U; }
  [[nodiscard]] std::uint32_t size() const { return size_.load(std::memory_order_relaxed); }
  [[nodiscard]] std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

  void prefetch(std::uint64_t hash) const {
    const Slots& slots = slots_for(hash);
    __builtin_prefetch(slots.entries + (hash & slots.mask));
  }
  template <class Equal>
  [[nodiscard]] std::uint32_t find(std::uint64_t hash, const Equal& equal) const {
    const Slots& slots = slots_for(hash);
    for (std::size_t at = hash & slots.mask;; at = (at + 1) & slots.mask) {
      const std::uint64_t entry = slots.entries[at].load(std::memory_order_acquire);
      if (entry == 0) return kNone;
      const auto number = static_cast<std::uint32_t>(entry >> 32U) - 1;
      if (static_cast<std::uint32_t>(entry) == static_cast<std::uint32_t>(hash) && equal(number))
        return number;
    }
  }
  // For a key that `find` missed. Unless another thread was quicker, `store(number)` is called under the
  // lock.
  template <class Equal, class Store>
  std::uint32_t add(std::uint64_t hash, const Equal& equal, const Store& store) {
    Shard& shard = shards_[shard_of(hash)];
    const std::scoped_lock lock(shard.lock);
    if (const std::uint32_t known = find(hash, equal); known != kNone) return known;
    if (size() >= kMaxSize) throw std::bad_alloc();
    if (4 * ++shard.size > 3 * slots_for(hash).mask) grow(shard_of(hash));
    const std::uint32_t number = size_.fetch_add(1, std::memory_order_relaxed);
    store(number);
    put(slots_for(hash), std::uint64_t{number + 1} << 32U | static_cast<std::uint32_t>(hash));
    return number;
  }

  // Frees the slots that growing left behind. No other thread may be using the table.
  void tidy();

 private:
  // An entry is a number plus one, above the low half of its hash.
  struct Slots {
    explicit Slots(std::size_t count)
        : block(count * sizeof(std::uint64_t)),
          entries(block.as<std::atomic<std::uint64_t>>()),
          mask(count - 1) {}
    Block block;
    std::atomic<std::uint64_t>* entries;
    std::size_t mask;
  };
  class SpinLock {
   public:
    void lock() {
      if (held_.exchange(true, std::memory_order_acquire)) wait();
    }
    void unlock() { held_.store(false, std::memory_order_release); }

   private:
    void wait();
    std::atomic<bool> held_{false};
  };
  struct alignas(64) Shard {
    SpinLock lock;
    std::size_t size = 0;
    std::vector<std::unique_ptr<Slots>> generations;
  };

  [[nodiscard]] const Slots& slots_for(std::uint64_t hash) const {
    return *current_[shard_of(hash)].load(std::memory_order_acquire);
  }
  static void put(const Slots& slots, std::uint64_t entry) {
    std::size_t at = entry & slots.mask;
    while (slots.entries[at].load(std::memory_order_relaxed) != 0) at = (at + 1) & slots.mask;
    slots.entries[at].store(entry, std::memory_order_release);
  }
  void grow(std::size_t shard);

  std::array<std::atomic<const Slots*>, kShards> current_{};
  std::array<Shard, kShards> shards_;
  alignas(64) std::atomic<std::uint32_t> size_{0};
  alignas(64) std::atomic<std::size_t> bytes_{0};
};

// Numbers byte strings.
class Interner {
 public:
  using Bytes = std::span<const std::byte>;

  template <class T>
  std::uint32_t intern(const std::vector<T>& items) {
    return intern(std::as_bytes(std::span(items)));
  }
  std::uint32_t intern(Bytes key);
  // The same for several keys, whose cache misses then overlap.
  void intern_all(std::span<const Bytes> keys, std::vector<std::uint32_t>& numbers);
  [[nodiscard]] Bytes operator[](std::uint32_t number) const {
    const std::byte* key = keys_[number];
    const std::uint32_t size = read_varint(key);
    return {key, size};
  }

  [[nodiscard]] std::uint32_t size() const { return table_.size(); }
  [[nodiscard]] std::size_t bytes() const {
    return table_.bytes() + (size() * sizeof(void*)) + stored_.load(std::memory_order_relaxed);
  }
  void tidy() { table_.tidy(); }

 private:
  // Each shard fills blocks of its own, under its lock.
  struct alignas(64) Pile {
    std::vector<std::unique_ptr<Block>> blocks;
    std::size_t used = 0;
  };

  std::uint32_t intern(Bytes key, std::uint64_t hash);
  const std::byte* store(Pile& pile, Bytes key);

  IndexTable table_;
  Segments<const std::byte*> keys_;  // Each starts with its length.
  std::array<Pile, IndexTable::kShards> piles_;
  std::atomic<std::size_t> stored_{0};
};

// For the keys of maps that one thread keeps.
struct WordsHash {
  template <class Range>
  std::size_t operator()(const Range& words) const {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : words) hash = std::rotl((hash + word + 1) * 0x9E3779B97F4A7C15ULL, 29);
    return hash;
  }
};

}  // namespace nupi
