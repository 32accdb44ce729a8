#include "program/buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace nupi {

// Large tables are read at random, where small pages cost a miss in the page table for each miss in the
// cache. Huge pages survive a move only between aligned mappings, and Linux aligns those that are a whole
// number of them long. So a large block asks for just that, less the allocator's header.
void* resize_block(void* block, std::size_t bytes) {
  constexpr std::size_t kHeader = 64;
  const bool large = bytes >= kHugePage;
  if (large) bytes = (bytes + kHeader + kHugePage - 1) / kHugePage * kHugePage - kHeader;
  void* const moved = std::realloc(block, bytes);
  if (moved == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  // The advice covers the whole mapping, since one that it had split could not be moved.
  if (large) {
    const std::size_t lead =
        reinterpret_cast<std::uintptr_t>(moved) % static_cast<std::size_t>(getpagesize());
    madvise(static_cast<char*>(moved) - lead, lead + bytes, MADV_HUGEPAGE);
  }
#endif
  return moved;
}

}  // namespace nupi
