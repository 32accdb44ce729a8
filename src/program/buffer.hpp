// Storage that is addressed by index, so that a whole machine can be copied as plain bytes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <type_traits>
#include <utility>

namespace nupi {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20U;

// realloc that throws.
void* resize_block(void* block, std::size_t bytes);

inline void fetch_early(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // Else GCC drops the call of a function that only prefetches.
}

// A vector of plain data that grows by realloc. Large blocks are then remapped rather than copied, so the
// peak is the data itself and not three times as much.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { resize(size); }
  Buffer(const Buffer& other) { assign(other); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(const Buffer& other) {
    if (this != &other) assign(other);
    return *this;
  }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() { std::free(data_); }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
  T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }
  T& back() { return data_[size_ - 1]; }

  void push_back(T item) {
    if (size_ == capacity_) [[unlikely]]
      reallocate(2 * size_ + 16);
    data_[size_++] = item;
  }
  T pop_back() { return data_[--size_]; }
  void clear() { size_ = 0; }
  void truncate(std::size_t size) { size_ = size; }
  // Adds room for `count` items, and leaves it to the caller to fill.
  T* extend(std::size_t count) {
    if (size_ + count > capacity_) reallocate(std::max(size_ + count, size_ + size_ / 2 + 16));
    size_ += count;
    return end() - count;
  }
  void resize(std::size_t size) {
    if (size > size_) {
      const std::size_t added = size - size_;
      std::fill_n(extend(added), added, T{});
    }
    size_ = size;
  }

 private:
  [[gnu::cold, gnu::noinline]] void reallocate(std::size_t capacity) {
    data_ = static_cast<T*>(resize_block(static_cast<void*>(data_), capacity * sizeof(T)));
    capacity_ = capacity;
  }
  void assign(const Buffer& other) {
    clear();
    std::copy_n(other.data_, other.size_, extend(other.size_));
  }
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// Blocks of 8-byte words, named by 32-bit handles and reused by size. No block has the handle 0.
// Allocating may move every block, so pointers into the arena do not outlive it.
class Arena {
 public:
  using Handle = std::uint32_t;

  Arena() { words_.resize(1); }

  Handle allocate(std::uint32_t words) {
    used_ += words;
    Handle& first = free_[size_class(words)];
    if (first == 0) [[unlikely]]
      return grow(words);
    const Handle block = first;
    first = at<FreeBlock>(block)->next;
    return block;
  }
  void release(Handle block, std::uint32_t words) {
    used_ -= words;
    Handle& first = free_[size_class(words)];
    new (&words_[block]) FreeBlock{first};
    first = block;
  }

  template <class T>
  T* at(std::size_t word) {
    return reinterpret_cast<T*>(words_.data() + word);
  }
  template <class T>
  [[nodiscard]] const T* at(std::size_t word) const {
    return reinterpret_cast<const T*>(words_.data() + word);
  }

  // Every handle is below this.
  [[nodiscard]] std::size_t extent() const { return words_.size(); }
  [[nodiscard]] std::size_t bytes_in_use() const { return used_ * sizeof(std::uint64_t); }
  [[nodiscard]] std::size_t bytes_held() const { return words_.bytes(); }

 private:
  struct FreeBlock {
    Handle next;
  };
  static constexpr std::uint32_t kExactSizes = 32;  // Larger blocks are rounded up to a power of two.

  static std::uint32_t size_class(std::uint32_t words) {
    if (words <= kExactSizes) [[likely]]
      return words;
    return kExactSizes + std::bit_width(words - 1);
  }
  [[gnu::cold, gnu::noinline]] Handle grow(std::uint32_t words) {
    const std::size_t block = words_.size();
    const std::size_t rounded = words <= kExactSizes ? words : std::bit_ceil(std::size_t{words});
    if (block + rounded > UINT32_MAX) throw std::bad_alloc();
    words_.extend(rounded);
    return static_cast<Handle>(block);
  }

  Buffer<std::uint64_t> words_;
  std::array<Handle, kExactSizes + 33> free_{};
  std::size_t used_ = 0;
};

}  // namespace nupi
