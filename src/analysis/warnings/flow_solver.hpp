// Which values can reach which places: the control flow analysis of Bodei, Degano, Nielson and Nielson
// (1998), extended to lists and indexed channels. The answer includes all that any run can do.
//
// A cell holds a bounded number of atoms, which keeps the cost linear. One that does not fit *escapes*: the
// cell gets `Unknown`, which stands for any escaped name, and the world outside may do anything with those.
#pragma once

#include <cstdint>
#include <map>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "syntax/term.hpp"

namespace nupi {

enum class Sort : std::uint8_t {
  Public,   // `id` is its Symbol.
  Private,  // `id` is the BinderId of its `new`.
  Number,
  Text,
  Boolean,
  Nothing,  // What an empty list holds.
  Setting,  // Whatever -D may put in a param, which is never a private name.
  Unknown,
};

// A class of values: a root, indexed some times, inside some lists. The greatest depth means that or more.
struct Atom {
  static constexpr std::uint8_t kMaxDepth = 3;

  Sort sort = Sort::Unknown;
  std::uint32_t id = 0;
  std::uint8_t indexes = 0;
  std::uint8_t lists = 0;

  [[nodiscard]] bool has_name() const { return sort == Sort::Public || sort == Sort::Private; }
  [[nodiscard]] bool is_channel() const { return has_name() && lists == 0; }
  [[nodiscard]] bool is(Sort wanted) const { return sort == wanted && lists == 0; }
  [[nodiscard]] Atom root() const { return {sort, id}; }
  auto operator<=>(const Atom&) const = default;
};

class FlowSolver {
 public:
  using Cell = std::uint32_t;
  enum class Step : std::uint8_t {
    Copy,
    Enlist,  // To a list that holds it.
    Member,  // To the members of a list.
    Index,   // Likewise, or to the indexed channels of a name.
    Escape,
    Prefix,  // The cell is the channel of a prefix.
  };
  // One channel at one arity.
  struct Port {
    Cell first_value = 0;
    ProcessId input = kNone;  // Some prefix on it.
    ProcessId output = kNone;
  };
  using Ports = std::map<std::pair<Atom, std::uint32_t>, Port>;

  explicit FlowSolver(std::size_t cells) : cells_(cells) {}

  Cell new_cell();
  void add(Cell cell, Atom atom);
  void connect(Cell from, Cell to, Step step = Step::Copy);
  // `values` are what an output sends, or where an input puts what it gets.
  void add_prefix(ProcessId id, bool sends, Cell channel, std::vector<Cell> values);
  void escape(Atom atom);
  void solve();

  [[nodiscard]] std::span<const Atom> atoms(Cell cell) const { return cells_[cell].atoms; }
  [[nodiscard]] bool has_escaped(Atom atom) const;
  // By arity.
  [[nodiscard]] std::ranges::subrange<Ports::const_iterator> ports(Atom channel) const;
  [[nodiscard]] const Port* port(Atom channel, std::uint32_t arity) const;

 private:
  struct Edge {
    Cell to = 0;  // For Step::Prefix, an index into `prefixes_`.
    Step step = Step::Copy;
  };
  struct Contents {
    std::vector<Atom> atoms;
    std::vector<Edge> edges;
  };
  struct Prefix {
    ProcessId id = kNone;
    bool sends = false;
    std::vector<Cell> values;
  };

  void cross(Atom atom, Edge edge);
  void take_member(Atom atom, Cell to);
  void offer(const Prefix& prefix, Atom channel);
  void expose(const Port& port, std::uint32_t arity);

  std::vector<Contents> cells_;
  std::vector<Prefix> prefixes_;
  Ports ports_;
  std::vector<bool> escaped_;  // Public and private roots, interleaved.
  std::vector<std::pair<Atom, Edge>> pending_;
};

}  // namespace nupi
