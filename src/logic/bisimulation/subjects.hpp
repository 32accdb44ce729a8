// Makes the processes that are to face an environment into one program, or refuses them.
#pragma once

#include "program/compile.hpp"

namespace nupi::bisimulation {

// Adds all that `other` defines to `model`. They share only public names. Returns the new number of its Main.
DefinitionId join_models(Model& model, const Model& other);

struct SubjectOptions {
  bool untimed = false;
  bool open = false;             // Names may be made equal later.
  std::vector<Symbol> distinct;  // These are never made equal to each other.
};

struct Subjects {
  std::shared_ptr<const Program> program;
  std::vector<DefinitionId> roots;
  bool open = false;
  // Public names that may be made equal to others. They have become the parameters of each root.
  std::vector<Symbol> free_names;
  // With `open`, the other public names that the roots use.
  std::vector<Symbol> constants;
  // For two roots, without `open`: the public names that only the other root mentions, in order.
  std::array<std::vector<Symbol>, 2> unmentioned;
};

// The roots have no parameters. Throws RunError for what the labelled semantics cannot tell.
Subjects prepare_subjects(Model model, std::vector<DefinitionId> roots, const SubjectOptions& options);

}  // namespace nupi::bisimulation
