// The enabled steps in words, for the terminal and the page.
#pragma once

#include "stepper/scene.hpp"

namespace nupi::cli {

struct ListedMove {
  Move move;
  Record record;
  std::string text;  // Without its number and its places.
};

// No two read alike: those that would are told apart by their terms, variables or columns.
std::vector<ListedMove> list_moves(const Scene& scene, std::span<const Move> moves);

}  // namespace nupi::cli
