#include "editor/blocks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "syntax/unicode.hpp"

namespace nupi::editor {
namespace {

std::optional<Meaning> of_need(const Model& model, const AgentBlock& agent, Span word, Symbol name) {
  const auto need = std::ranges::find(agent.needs, name, &AgentNeed::name);
  if (need == agent.needs.end()) return std::nullopt;
  const std::string_view what = need->kind == AgentNeed::Kind::Input    ? "An input"
                                : need->kind == AgentNeed::Kind::Output ? "An output"
                                                                        : "A property";
  return Meaning{word, need->span, model.terms.symbols[name],
                 fmt::format("{} of the agent {}.", what, model.terms.symbols[agent.name])};
}

std::optional<Meaning> of_wire_end(const Model& model, const Scheme& scheme, const WireEnd& end, Span word) {
  const auto instance = std::ranges::find(scheme.instances, end.instance, &Instance::name);
  if (instance == scheme.instances.end()) return std::nullopt;
  if (word.begin == end.span.begin) {
    return Meaning{word, instance->span, model.terms.symbols[instance->name],
                   fmt::format("An instance of the agent {}.", model.terms.symbols[instance->agent])};
  }
  const auto agent = std::ranges::find(model.blocks.agents, instance->agent, &AgentBlock::name);
  return agent == model.blocks.agents.end() ? std::nullopt : of_need(model, *agent, word, end.name);
}

}  // namespace

std::optional<Meaning> block_meaning(const Model& model, Span word, Symbol name) {
  // A link or a property cannot be bound again inside its agent, so the name decides.
  for (const AgentBlock& agent : model.blocks.agents) {
    if (covers(agent.whole, word)) return of_need(model, agent, word, name);
  }
  for (const Scheme& scheme : model.blocks.schemes) {
    for (const Wire& wire : scheme.wires) {
      for (const WireEnd& end : {wire.from, wire.to}) {
        if (covers(end.span, word)) return of_wire_end(model, scheme, end, word);
      }
    }
  }
  return std::nullopt;
}

Span written_binder(const Model& model, const Binder& binder, Span use) {
  const auto is_written = [&](const Binder& other) {
    return other.name == binder.name &&
           composed(model.sources.text(other.span)) == model.terms.symbols[other.name];
  };
  if (is_written(binder)) return binder.span;
  Span latest{binder.span.file};
  for (const Binder& other : model.terms.binders) {
    if (other.span > latest && other.span <= use && is_written(other)) latest = other.span;
  }
  return latest.end == 0 ? binder.span : latest;
}

}  // namespace nupi::editor
