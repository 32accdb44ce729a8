// An interaction cut into the pieces that its processes are made of.
//
// Lifelines go through a *run* of events with no help. Where they must agree, they are in a *region*, whose
// *decisions* each pick one *part* and tell it to the lifelines that have something to do in it. No lifeline
// waits for another to hear that, which keeps the sequencing weak. A loop is one region with all that it
// holds, so a lifeline that a pass leaves out hears nothing of that pass, and nothing piles up for it.
#pragma once

#include <deque>

#include "dialects/interaction/interaction.hpp"

namespace nupi::uml {

struct Item;
struct Region;
struct Decision;

using Run = std::vector<const Item*>;

// An event, a `par` with its operands, or a region.
struct Item {
  const Statement* statement = nullptr;
  Lifelines covered;
  std::vector<Run> operands;
  const Region* region = nullptr;
};

// An operand, and all after it up to the next decision or the end of the region.
struct Part {
  const Operand* operand = nullptr;  // Null where the fragment is skipped or the loop is left.
  Run run;
  const Decision* next = nullptr;
  bool ends_pass = false;  // It comes to `next`, a loop, from inside.
};

struct Decision {
  const Statement* fragment = nullptr;
  Lifelines deciders;
  std::vector<const Statement*> loops;  // Those that it lies in, itself too.
  std::vector<Part> parts;
};

struct Region {
  Lifelines covered;
  const Decision* first = nullptr;
  std::deque<Decision> decisions;
};

// It points into the interaction, and into itself.
struct Plan {
  explicit Plan(const Interaction& interaction);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  Run run;
  std::deque<Item> items;
  std::deque<Region> regions;
};

Lifelines covered_by(const Run& run);

}  // namespace nupi::uml
