// A UML interaction, as read from a sequence diagram. docs/interactions.md gives its meaning.
#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "syntax/diagnostic.hpp"
#include "syntax/term.hpp"

namespace nupi::uml {

inline constexpr std::size_t kMaxLifelines = 256;

using LifelineId = std::uint32_t;
using Lifelines = std::bitset<kMaxLifelines>;
// The end of a message that is lost, found or crosses the edge of the diagram.
inline constexpr LifelineId kOutside = kNone;

struct Proposition {
  std::string name;
  bool initially = false;
};

struct Lifeline {
  std::string name;  // Legal in .pi, and as near as can be to what the diagram's lines call it.
  std::string title;
  Span span;
  std::vector<Proposition> propositions;
};

struct Change {
  std::uint32_t proposition = 0;
  bool value = false;
};

enum class Kind : std::uint8_t { Call, Signal, Reply, Note, Destroy, Alt, Opt, Loop, Break, Par };

struct Statement;

struct Operand {
  Span span;
  std::string text;
  std::string guard;  // A .pi condition on the primed propositions of the fragment's `from`, or empty.
  std::vector<Statement> body;
};

struct Statement {
  Kind kind = Kind::Call;
  Span span;
  std::string text;
  // Both are the same for a note or a destruction. A fragment has a `from` if it has guards.
  LifelineId from = kOutside;
  LifelineId to = kOutside;
  bool creates = false;
  std::vector<Change> changes;
  std::vector<Operand> operands;
  std::uint32_t least = 0;  // The passes of a loop.
  std::optional<std::uint32_t> most;

  [[nodiscard]] bool is_fragment() const { return kind >= Kind::Alt; }
  [[nodiscard]] bool joins_two() const { return from != to && from != kOutside && to != kOutside; }
  // Whether its sending and its receipt are two steps.
  [[nodiscard]] bool travels() const { return joins_two() && kind != Kind::Call; }
};

// A formula that the diagram states.
struct Requirement {
  std::string name;
  Span name_span;
  Span formula;
  bool is_final = false;  // It is about the accepting states.
};

struct Interaction {
  Span span;
  std::vector<Lifeline> lifelines;
  std::vector<Statement> body;
  std::vector<Requirement> requirements;
};

// The lifelines that take part.
Lifelines covered_by(std::span<const Statement> statements);
std::vector<LifelineId> members_of(const Lifelines& lifelines);
// "alt", "loop" and so on.
std::string_view word_of(Kind fragment);

// Each gives nothing after an error.
using DiagramReader = std::optional<Interaction> (*)(const Sources& sources, FileId file,
                                                     Diagnostics& diagnostics);
std::optional<Interaction> read_plantuml(const Sources& sources, FileId file, Diagnostics& diagnostics);
std::optional<Interaction> read_mermaid(const Sources& sources, FileId file, Diagnostics& diagnostics);

}  // namespace nupi::uml
