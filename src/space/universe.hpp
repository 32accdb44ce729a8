// What all threads of one search share: the program, what is watched, and the numbers of things.
//
// A state is taken apart in three levels, and the steps at each level are remembered:
//   a *particle* is one waiting process, as a *shape* (the process with its private names left open) and
//   names; a *molecule* is a set of particles that private names connect, in a canonical form; a *state* is a
//   multiset of molecules.
#pragma once

#include "machine/machine.hpp"
#include "program/pattern.hpp"
#include "space/coverage.hpp"
#include "space/tables.hpp"

namespace nupi {

using ShapeId = std::uint32_t;
using MoleculeId = std::uint32_t;
using WiringId = std::uint32_t;
using LabelId = std::uint32_t;
using WatchId = std::uint32_t;

inline constexpr LabelId kSilentLabel = 0;

// Something that a property looks for. Each state has a tally of how often it is there.
struct Watch {
  ExprKind kind = ExprKind::At;  // At, CanSend, CanReceive, Did or Entered.
  DefinitionId definition = kNone;
  Pattern pattern;

  [[nodiscard]] bool is_event() const { return kind == ExprKind::Did || kind == ExprKind::Entered; }
  auto operator<=>(const Watch&) const = default;
};

struct Tally {
  WatchId watch = 0;
  std::uint32_t count = 0;
};

struct Universe {
  Universe(std::shared_ptr<const Program> compiled, std::vector<Watch> watched, bool is_untimed,
           Limits machine_limits);

  std::shared_ptr<const Program> program;
  std::vector<Watch> watches;
  bool untimed;
  Limits limits;
  bool clocked;                   // The clock is part of the state.
  bool has_agendas;               // A state may have one. See agenda.hpp.
  bool has_events;                // The watched events of the step that led to a state are part of it.
  bool stops_at_watches = false;  // A state in which a watch holds has no successors.
  Coverage* coverage = nullptr;

  Interner shapes;
  Interner channels;  // With their private names left open, and their arity.
  Interner labels;
  Interner wirings;
  Interner molecules;
  Interner rests;
  Interner agendas;

  // One state can have millions of successors, so the work on it calls `poll`, which now and then calls this.
  // It throws if the work must stop.
  std::function<void()> watchdog;
  static constexpr std::size_t kWordsForAStep = 64;
  void poll(std::size_t words = kWordsForAStep) const {
    constexpr std::size_t kInterval = 4096 * kWordsForAStep;
    thread_local std::size_t work = 0;
    work += words;
    if (work < kInterval) return;
    work = 0;
    if (watchdog) watchdog();
  }
  // The longest shape that there is memory for. Several copies are held while one is stored and studied.
  [[nodiscard]] std::size_t most_words() const { return limits.memory / (16 * sizeof(Word)); }

  // A machine in which nothing has started.
  [[nodiscard]] Machine new_machine() const;
  [[nodiscard]] std::string_view label(LabelId id) const;
  [[nodiscard]] std::size_t bytes() const;
  void tidy();
};

}  // namespace nupi
