#include "program/buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

namespace nupi {

void* resize_block(void* block, std::size_t bytes) {
  void* const moved = std::realloc(block, bytes);
  if (moved == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  // Large tables are read at random, where small pages cost a miss in the page table for each miss in the
  // cache. The advice covers the allocator's whole mapping, since a mapping that it had split could not be
  // remapped.
  constexpr std::size_t kLarge = std::size_t{4} << 20U;
  if (bytes >= kLarge) {
    const std::size_t lead =
        reinterpret_cast<std::uintptr_t>(moved) % static_cast<std::size_t>(getpagesize());
    madvise(static_cast<char*>(moved) - lead, lead + malloc_usable_size(moved), MADV_HUGEPAGE);
  }
#endif
  return moved;
}

}  // namespace nupi
