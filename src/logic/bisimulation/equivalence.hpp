// Whether two processes are bisimilar.
#pragma once

#include "logic/bisimulation/subjects.hpp"
#include "space/search.hpp"

namespace nupi::bisimulation {

enum class Bisimilarity : std::uint8_t { Early, Late, Open };

struct Relation {
  Bisimilarity kind = Bisimilarity::Early;
  bool weak = false;
  bool isolates = false;  // The distinct names stay apart from all other public names too.
};

struct Question {
  std::array<DefinitionId, 2> sides{};  // They have no parameters.
  std::array<std::string, 2> titles;
  Relation relation;
  std::vector<Symbol> distinct;  // For open bisimilarity.
  bool untimed = false;
  // Give up, with Cutoff::States or Cutoff::Memory, after a fixed amount of work or memory.
  bool budgeted = false;
};

// A formula of Hennessy-Milner logic that one side satisfies and the other does not.
struct Distinction {
  std::string formula;
  std::size_t holds_for = 0;
};

struct Equivalence {
  enum class Verdict : std::uint8_t { Equivalent, Different, Unknown };

  Verdict verdict = Verdict::Unknown;
  std::vector<std::string> distinct;  // The public names that open bisimilarity kept apart.
  std::uint64_t states = 0;
  std::uint64_t pairs = 0;

  // If they differ. There is no formula if it would be too long to read.
  std::optional<Distinction> distinction;
  std::vector<std::string> moves;

  // If it is unknown.
  Cutoff cutoff = Cutoff::None;
  std::optional<Diagnostic> limit;
};

// It heeds the limits and the progress of `options`. Throws RunError for a fault of the model, and where no
// verdict would be sure.
Equivalence decide_equivalence(const Model& model, const Question& question, Limits limits = {},
                               const SearchOptions& options = {});

}  // namespace nupi::bisimulation
