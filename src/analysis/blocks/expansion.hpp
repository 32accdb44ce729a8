// What the expansions of agents, schemes and tests share.
#pragma once

#include <algorithm>
#include <optional>
#include <set>

#include "analysis/blocks/term_maker.hpp"
#include "analysis/model.hpp"
#include "analysis/report.hpp"

namespace nupi {

// The definition in lib/loader.pi that a scheme calls.
inline constexpr std::string_view kLoader = "LoadScheme";

struct Expansion {
  Blocks& blocks;
  Diagnostics& diagnostics;
  TermMaker make;
  std::vector<Definition>* definitions = nullptr;  // Of the file at hand.
  std::map<Symbol, const AgentBlock*> agents;
  std::set<Symbol> observed;
  std::set<Symbol> params;
  std::set<Symbol> wired;  // The names at the ends of wires.

  // A copy, since making a name may move the others.
  [[nodiscard]] std::string text(Symbol symbol) const { return make.terms.symbols[symbol]; }
  Symbol symbol(std::string_view spelling) const { return make.terms.symbols.intern(spelling); }
  // `Barrier_Closed`
  [[nodiscard]] Symbol member(const AgentBlock& agent, std::string_view name) const {
    return symbol(fmt::format("{}_{}", text(agent.name), name));
  }

  void define(const Definition& definition, Generated origin) const {
    definitions->push_back(definition);
    blocks.generated.emplace(definition.name, origin);
  }
  template <class... Values>
  Diagnostic& error(const char* code, Span span, fmt::format_string<Values...> message,
                    Values&&... values) const {
    return report_error(diagnostics, code, span, fmt::format(message, std::forward<Values>(values)...));
  }
};

// agents.cpp
void expand_agent(Expansion& expansion, const AgentBlock& agent);
// The values that `name = value` arguments give to an agent's needs, in its order, with kNone for the links
// that they leave out. It reports a property with no value at `use`, and then gives nothing.
std::optional<std::vector<ExprId>> values_of_needs(Expansion& expansion, const AgentBlock& agent,
                                                   Slice arguments, Span use, bool may_set_links);
// In a test, `Agent(p = 1)` starts an agent with each link on the channel of that name.
void expand_agent_calls(Expansion& expansion, ProcessId process);

// schemes.cpp
void expand_scheme(Expansion& expansion, const Scheme& scheme);

// test_checks.cpp
// Returns whether the test can be expanded.
bool check_test(Expansion& expansion, const Test& test);
// Before anything is expanded: a misspelt channel would make an `expect no` pass for nothing.
void warn_of_unknown_channels(Expansion& expansion, const std::vector<Test>& tests);
// So would the wrong number of values.
void warn_of_idle_bans(Expansion& expansion, const std::vector<Test>& tests);
// The names that a step binds for the steps after it.
std::vector<BinderId> bound_by(const TestStep& step);

// harness.cpp
void expand_test(Expansion& expansion, const Test& test);
void define_verdicts(Expansion& expansion, Span place);

}  // namespace nupi
