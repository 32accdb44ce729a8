// Why two processes differ, for people. Both functions are for a game that was lost.
#pragma once

#include "logic/bisimulation/game.hpp"

namespace nupi::bisimulation {

// Nothing if it would be too long to read.
std::optional<Distinction> distinguishing_formula(Game& game, Rules& rules, const Position& start,
                                                  LabelWriter& writer);

// One line of play that the attacker wins, in words. The titles name the two sides.
std::vector<std::string> winning_play(Game& game, Rules& rules, Position position, LabelWriter& writer,
                                      const std::array<std::string, 2>& titles);

}  // namespace nupi::bisimulation
