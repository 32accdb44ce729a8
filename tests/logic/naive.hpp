// CTL by its textbook fixpoints, on the reference's graph. It shares nothing with the checker.
#pragma once

#include <random>

#include "reference/search.hpp"

namespace nupi::test {

struct Atom {
  enum class Kind : std::uint8_t { Deadlock, Done, At, Entered, Did, CanSend, CanReceive };

  Kind kind = Kind::Deadlock;
  std::string name;  // Of a definition, or of a channel that is used with no values.

  [[nodiscard]] std::string text() const;
};

// A node is a state with the atoms that hold in it. The end of a run leads to itself, by a repeat.
struct Kripke {
  struct Edge {
    std::string label;  // Empty for a repeat.
    std::size_t target = 0;
  };
  struct Node {
    std::vector<bool> atoms;
    std::vector<Edge> edges;
    bool ends = false;
  };
  std::vector<Node> nodes;
  std::size_t states = 0;
  std::size_t deadlocks = 0;

  // Throws reference::Unsupported.
  Kripke(const Model& model, const std::vector<Atom>& atoms, bool untimed, std::size_t most_states);
};

struct Ctl {
  enum class Kind : std::uint8_t { Atom, Not, And, Or, Implies, EX, AX, EF, AF, EG, AG, EU, AU };

  Kind kind = Kind::Atom;
  std::vector<Ctl> operands;
  std::size_t atom = 0;

  [[nodiscard]] std::string text(const std::vector<Atom>& atoms) const;
};

Ctl random_ctl(std::mt19937& random, std::size_t atoms, int depth, bool temporal);

using Nodes = std::vector<bool>;

class NaiveChecker {
 public:
  struct Constraint {
    Nodes condition;
    Nodes goal;
  };

  explicit NaiveChecker(const Kripke& kripke) : kripke_(kripke) {}

  [[nodiscard]] Nodes holds(const Ctl& formula) const;
  // Where a fair path stays within the set.
  [[nodiscard]] Nodes always(const Nodes& within) const;
  [[nodiscard]] Nodes all() const { return Nodes(kripke_.nodes.size(), true); }

  std::vector<Constraint> fairness;

 private:
  [[nodiscard]] Nodes next(const Nodes& goal) const;
  [[nodiscard]] Nodes until(const Nodes& through, const Nodes& goal) const;
  [[nodiscard]] Nodes recurs(const Nodes& within, const std::vector<Nodes>& goals) const;

  const Kripke& kripke_;
};

}  // namespace nupi::test
