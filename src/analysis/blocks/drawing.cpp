#include "analysis/blocks/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>

#include "support/dot.hpp"

namespace nupi {
namespace {

struct Node {
  std::string label;
  bool is_instance = false;
};
struct Arrow {
  std::string label;
};
using Wiring = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, Node, Arrow>;

std::string instance_label(const Model& model, const Scheme& scheme, const Instance& instance) {
  const Terms& terms = model.terms;
  const AgentBlock& agent = *std::ranges::find(model.blocks.agents, instance.agent, &AgentBlock::name);
  std::string label = model.blocks.schemes.size() > 1 ? terms.symbols[scheme.name] + ": " : "";
  label += fmt::format("{}\n{} {}, generation {}", terms.symbols[instance.name], terms.symbols[agent.name],
                       terms.symbols[terms.exprs[agent.version].name], terms.exprs[agent.generation].integer);
  for (const ExprId setting : terms.ids(instance.settings))
    label += fmt::format("\n{}", model.sources.text(terms.exprs[setting].span));
  return label;
}

// The links at the wire's ends, but not one that only repeats the name at the other end.
std::string wire_label(const Symbols& symbols, const Wire& wire) {
  const bool inner = wire.from.instance != kNone && wire.to.instance != kNone;
  if (wire.from.name == wire.to.name) return inner ? symbols[wire.from.name] : "";
  if (inner) return fmt::format("{} → {}", symbols[wire.from.name], symbols[wire.to.name]);
  return symbols[wire.from.instance == kNone ? wire.to.name : wire.from.name];
}

void add_scheme(const Model& model, const Scheme& scheme, Wiring& graph) {
  const Symbols& symbols = model.terms.symbols;
  std::map<Symbol, Wiring::vertex_descriptor> nodes;
  for (const Instance& instance : scheme.instances)
    nodes[instance.name] = boost::add_vertex(Node{instance_label(model, scheme, instance), true}, graph);
  const auto node_at = [&](const WireEnd& end) {
    const auto [node, is_new] = nodes.try_emplace(end.instance == kNone ? end.name : end.instance);
    if (is_new) node->second = boost::add_vertex(Node{symbols[end.name]}, graph);
    return node->second;
  };
  for (const Wire& wire : scheme.wires) {
    const auto from = node_at(wire.from);
    boost::add_edge(from, node_at(wire.to), Arrow{wire_label(symbols, wire)}, graph);
  }
}

}  // namespace

void draw_schemes(const Model& model, std::ostream& out) {
  const std::vector<Scheme>& schemes = model.blocks.schemes;
  Wiring graph;
  for (const Scheme& scheme : schemes) add_scheme(model, scheme, graph);
  const auto write_node = [&](std::ostream& to, Wiring::vertex_descriptor node) {
    to << " [label=" << dot_quoted(graph[node].label)
       << (graph[node].is_instance ? R"(, shape=box, style="rounded,filled", fillcolor="#e8f0fa"])"
                                   : ", style=dashed]");
  };
  const auto write_arrow = [&](std::ostream& to, Wiring::edge_descriptor arrow) {
    to << "[label=" << dot_quoted(graph[arrow].label) << "]";
  };
  const auto write_settings = [&](std::ostream& to) {
    to << "graph [rankdir=LR, fontname=Helvetica, labelloc=t, label="
       << dot_quoted(schemes.size() == 1 ? model.terms.symbols[schemes.front().name] : "") << "];\n"
       << "node [fontname=Helvetica, fontsize=11];\nedge [fontname=Helvetica, fontsize=10];\n";
  };
  boost::write_graphviz(out, graph, write_node, write_arrow, write_settings);
}

}  // namespace nupi
