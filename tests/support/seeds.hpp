// The seeds of a property test.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <ranges>
#include <string>

namespace nupi::test {

// The first `usual` seeds. For a longer hunt, NUPI_SWEEP=50 makes them fifty times as many.
inline auto seeds(std::uint32_t usual) {
  const char* const factor = std::getenv("NUPI_SWEEP");
  return std::views::iota(
      1U, 1 + usual * (factor == nullptr ? 1 : static_cast<std::uint32_t>(std::stoul(factor))));
}

}  // namespace nupi::test
