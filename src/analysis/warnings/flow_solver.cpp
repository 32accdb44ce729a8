#include "analysis/warnings/flow_solver.hpp"

#include <algorithm>

namespace nupi {
namespace {

constexpr std::size_t kMaxAtoms = 32;

std::size_t root_number(Atom atom) {
  return (std::size_t{atom.id} * 2) + (atom.sort == Sort::Private ? 1 : 0);
}

void deepen(std::uint8_t& depth) {
  if (depth < Atom::kMaxDepth) ++depth;
}

}  // namespace

FlowSolver::Cell FlowSolver::new_cell() {
  cells_.emplace_back();
  return static_cast<Cell>(cells_.size() - 1);
}

void FlowSolver::add(Cell cell, Atom atom) {
  Contents& contents = cells_[cell];
  if (std::ranges::find(contents.atoms, atom) != contents.atoms.end()) return;
  if (contents.atoms.size() >= kMaxAtoms && !atom.is(Sort::Unknown)) {
    pending_.emplace_back(atom, Edge{.step = Step::Escape});
    add(cell, {});
    return;
  }
  contents.atoms.push_back(atom);
  for (const Edge edge : contents.edges) pending_.emplace_back(atom, edge);
}

void FlowSolver::connect(Cell from, Cell to, Step step) {
  cells_[from].edges.push_back({to, step});
  for (const Atom atom : cells_[from].atoms) pending_.emplace_back(atom, Edge{to, step});
}

void FlowSolver::add_prefix(ProcessId id, bool sends, Cell channel, std::vector<Cell> values) {
  prefixes_.push_back({id, sends, std::move(values)});
  connect(channel, static_cast<Cell>(prefixes_.size() - 1), Step::Prefix);
}

void FlowSolver::solve() {
  while (!pending_.empty()) {
    const auto [atom, edge] = pending_.back();
    pending_.pop_back();
    cross(atom, edge);
  }
}

void FlowSolver::cross(Atom atom, Edge edge) {
  switch (edge.step) {
    case Step::Copy: add(edge.to, atom); break;
    case Step::Enlist:
      deepen(atom.lists);
      add(edge.to, atom);
      break;
    case Step::Index:
      if (atom.is_channel()) {
        deepen(atom.indexes);
        add(edge.to, atom);
        break;
      }
      [[fallthrough]];
    case Step::Member: take_member(atom, edge.to); break;
    case Step::Escape: escape(atom); break;
    case Step::Prefix: offer(prefixes_[edge.to], atom); break;
  }
}

void FlowSolver::take_member(Atom atom, Cell to) {
  if (atom.lists == Atom::kMaxDepth || atom.is(Sort::Unknown) || atom.is(Sort::Setting)) add(to, atom);
  if (atom.lists == 0) return;
  --atom.lists;
  if (!atom.is(Sort::Nothing)) add(to, atom);
}

void FlowSolver::offer(const Prefix& prefix, Atom channel) {
  if (channel.is(Sort::Unknown)) {
    for (const Cell value : prefix.values) prefix.sends ? connect(value, 0, Step::Escape) : add(value, {});
  }
  if (!channel.is_channel()) return;
  const auto arity = static_cast<std::uint32_t>(prefix.values.size());
  const auto [entry, is_new] = ports_.try_emplace({channel, arity}, Port{static_cast<Cell>(cells_.size())});
  Port& port = entry->second;
  if (is_new) {
    cells_.resize(cells_.size() + arity);
    if (has_escaped(channel)) expose(port, arity);
  }
  ProcessId& example = prefix.sends ? port.output : port.input;
  example = std::min(example, prefix.id);
  for (std::uint32_t i = 0; i < arity; ++i) {
    prefix.sends ? connect(prefix.values[i], port.first_value + i)
                 : connect(port.first_value + i, prefix.values[i]);
  }
}

void FlowSolver::escape(Atom atom) {
  if (!atom.has_name() || has_escaped(atom)) return;
  escaped_.resize(std::max(escaped_.size(), root_number(atom) + 1));
  escaped_[root_number(atom)] = true;
  for (auto entry = ports_.lower_bound({atom.root(), 0});
       entry != ports_.end() && entry->first.first.root() == atom.root(); ++entry) {
    expose(entry->second, entry->first.second);
  }
}

void FlowSolver::expose(const Port& port, std::uint32_t arity) {
  for (Cell value = port.first_value; value < port.first_value + arity; ++value) {
    add(value, {});
    connect(value, 0, Step::Escape);
  }
}

bool FlowSolver::has_escaped(Atom atom) const {
  return root_number(atom) < escaped_.size() && escaped_[root_number(atom)];
}

std::ranges::subrange<FlowSolver::Ports::const_iterator> FlowSolver::ports(Atom channel) const {
  return {ports_.lower_bound({channel, 0}), ports_.upper_bound({channel, UINT32_MAX})};
}

const FlowSolver::Port* FlowSolver::port(Atom channel, std::uint32_t arity) const {
  const auto entry = ports_.find({channel, arity});
  return entry == ports_.end() ? nullptr : &entry->second;
}

}  // namespace nupi
