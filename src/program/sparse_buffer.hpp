#pragma once

#include <atomic>

#include "program/buffer.hpp"

namespace nupi {

// A Buffer that starts with an item for each name or site of a program, of which a small system changes few.
// A search assigns one small machine to another for each step, and that copies only the items that have
// changed.
template <class T>
class SparseBuffer : public Buffer<T> {
 public:
  SparseBuffer() = default;
  explicit SparseBuffer(std::size_t size) : Buffer<T>(size) { fix(); }
  SparseBuffer(const SparseBuffer&) = default;
  SparseBuffer(SparseBuffer&&) noexcept = default;
  ~SparseBuffer() = default;

  SparseBuffer& operator=(SparseBuffer&& other) noexcept {
    lineage_ = std::exchange(other.lineage_, kNoLineage);
    fixed_ = other.fixed_;
    changed_ = std::move(other.changed_);
    Buffer<T>::operator=(std::move(other));
    return *this;
  }
  SparseBuffer& operator=(const SparseBuffer& other) {
    if (this == &other) return *this;
    std::size_t same = 0;
    if (lineage_ == other.lineage_ && lineage_ != kNoLineage && !this->empty()) {
      same = fixed_;
      for (const std::uint32_t index : changed_) (*this)[index] = other[index];
      for (const std::uint32_t index : other.changed_) (*this)[index] = other[index];
    }
    this->truncate(same);
    std::copy(other.begin() + same, other.end(), this->extend(other.size() - same));
    lineage_ = other.lineage_;
    fixed_ = other.fixed_;
    changed_ = other.changed_;
    return *this;
  }

  // From now on, the present items change only after a call of `note`.
  void fix() {
    static std::atomic<std::uint64_t> lineages = 0;
    lineage_ = ++lineages;
    fixed_ = this->size();
  }
  // Once for each item.
  void note(std::uint32_t index) {
    if (index < fixed_) [[unlikely]]
      changed_.push_back(index);
  }
  // Calls visit(index) for each item that is noted, or was added later.
  template <class Visit>
  void for_each_changed(const Visit& visit) const {
    for (const std::uint32_t index : changed_) visit(index);
    for (std::size_t index = fixed_; index < this->size(); ++index) visit(static_cast<std::uint32_t>(index));
  }

 private:
  static constexpr std::uint64_t kNoLineage = 0;

  std::uint64_t lineage_ = kNoLineage;  // Copies of one buffer have the same.
  std::size_t fixed_ = 0;
  Buffer<std::uint32_t> changed_;
};

}  // namespace nupi
