// An agent becomes a definition for its behaviour, one for each state, and two that answer the loader. All
// take the instance's name, its links and its properties as their first parameters.
#include <algorithm>

#include "analysis/blocks/expansion.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

using Names = TermMaker::Names;

std::vector<ProcessId> nodes_of(const Terms& terms, ProcessId process) {
  std::vector<ProcessId> nodes;
  walk_process(terms, process, [&](ProcessId id) { nodes.push_back(id); });
  return nodes;
}

std::vector<std::uint32_t> copy_of(const Terms& terms, Slice ids) {
  return {terms.ids(ids).begin(), terms.ids(ids).end()};
}

class AgentExpander {
 public:
  AgentExpander(Expansion& expansion, const AgentBlock& agent)
      : expansion_(expansion), make_(expansion.make), terms_(make_.terms), agent_(agent) {
    implicit_.push_back(expansion.symbol("self"));
    for (const AgentState& state : agent.states) states_.emplace(state.name, &state);
  }

  void run() {
    make_.place = agent_.span;
    if (agent_.whole.file == kNoFile || !gather_needs() || !has_attributes()) {
      // With no body, they spare their users a second error.
      expansion_.define({agent_.name, agent_.span}, {});
      expansion_.define({expansion_.member(agent_, "on_create"), agent_.span}, {});
      return;
    }
    define_lifecycle();
    define_state(agent_.name, {agent_.name, agent_.span, false, {}, agent_.behaviour});
    for (const AgentState& state : agent_.states)
      define_state(expansion_.member(agent_, expansion_.text(state.name)), state);
    expansion_.blocks.agents.push_back(agent_);
  }

 private:
  bool gather_needs() {
    for (const AgentNeed& need : agent_.needs) {
      if (is_implicit(need.name)) {
        report_taken(need.name, need.span);
      } else {
        implicit_.push_back(need.name);
      }
    }
    return implicit_.size() == 1 + agent_.needs.size();
  }

  bool has_attributes() {
    const auto require = [&](std::uint32_t part, std::string_view word, std::string_view example) {
      if (part != kNone) return true;
      expansion_
          .error("missing-attribute", agent_.span, "the agent '{}' has no {}", expansion_.text(agent_.name),
                 word)
          .notes.push_back({fmt::format("add a line such as '{} {}'", word, example)});
      return false;
    };
    const std::array present{require(agent_.version, "version", "\"1.0\""),
                             require(agent_.generation, "generation", "1"),
                             require(agent_.behaviour, "behaviour", "FirstState")};
    return std::ranges::count(present, false) == 0;
  }

  [[nodiscard]] bool is_implicit(Symbol name) const { return std::ranges::count(implicit_, name) > 0; }

  void report_taken(Symbol name, Span span) {
    expansion_.error("name-taken", span, "in this agent, '{}' already stands for {}; choose another name",
                     expansion_.text(name),
                     name == implicit_.front() ? "the instance" : "a link or a property");
  }

  // The next state would be handed the inner name in place of the link.
  void check_binders(Slice binders) {
    for (const BinderId id : terms_.ids(binders)) {
      if (is_implicit(terms_.binders[id].name))
        report_taken(terms_.binders[id].name, terms_.binders[id].span);
    }
  }

  // `link(x) ; P` is an input too, though only the resolver will say so.
  void check_bare_input(const Process& input) {
    for (const ExprId id : terms_.ids(input.arguments)) {
      const Expr& variable = terms_.exprs[id];
      if (variable.kind == ExprKind::Identifier && is_implicit(variable.name))
        report_taken(variable.name, variable.span);
    }
  }

  void qualify_call(ProcessId id, const AgentState& state) {
    Process call = terms_.processes[id];
    auto arguments = copy_of(terms_, call.arguments);
    make_.place = call.span;
    if (arguments.size() != state.parameters.size) {
      expansion_
          .error("wrong-arity", call.span, "'{}' takes {}, but is given {}", expansion_.text(state.name),
                 counted(state.parameters.size, "argument"), arguments.size())
          .notes.push_back({"it is defined here; links and properties need no passing", state.span});
      arguments.resize(state.parameters.size, make_.integer(0));
    }
    call.name = expansion_.member(agent_, expansion_.text(state.name));
    call.arguments = terms_.add_ids(joined(make_.names(implicit_), arguments));
    terms_.processes[id] = call;
  }

  ProcessId qualify(ProcessId body) {
    for (const ProcessId id : nodes_of(terms_, body)) {
      const Process& process = terms_.processes[id];
      check_binders(process.binders);
      if (process.kind != ProcessKind::CallOrInput) continue;
      if (is_implicit(process.name)) {
        check_bare_input(process);
      } else if (const auto state = states_.find(process.name); state != states_.end()) {
        qualify_call(id, *state->second);
      }
    }
    return body;
  }

  void define_state(Symbol name, const AgentState& state) {
    check_binders(state.parameters);
    qualify(state.body);
    make_.place = state.span;
    const auto parameters =
        joined(copy_of(terms_, make_.binders(implicit_)), copy_of(terms_, state.parameters));
    expansion_.define({name, state.span, false, state.idle, terms_.add_ids(parameters), state.body},
                      {Generated::Kind::State, state.name, static_cast<std::uint32_t>(implicit_.size())});
  }

  // A_on_create(self, create) = create(reply).(new port) reply<port>.port(links, properties, answer).
  //                            A_on_activate(self, links[0], ..., properties[0], ..., port, answer)
  // A_on_activate(...) = setup ; if accepts then answer<true>.port().A(...) else answer<false>
  void define_lifecycle() {
    const ProcessId setup = agent_.setup == kNone ? kNone : qualify(agent_.setup);
    make_.place = agent_.span;
    const Symbol create = make_.hidden("_create");
    const Symbol reply = make_.hidden("_reply");
    const Symbol port = make_.hidden("_port");
    const Symbol answer = make_.hidden("_answer");
    const Names lists{make_.hidden("_links"), make_.hidden("_properties")};
    const Symbol activate = expansion_.member(agent_, "on_activate");

    TermMaker::Exprs unpacked{make_.name(implicit_.front())};
    std::array<std::int64_t, 2> counts{};
    for (const AgentNeed& need : agent_.needs) {
      const std::size_t list = need.kind == AgentNeed::Kind::Property ? 1 : 0;
      unpacked.push_back(
          make_.compound(ExprKind::Index, {make_.name(lists[list]), make_.integer(counts.at(list)++)}));
    }
    ProcessId body = make_.call(activate, joined(unpacked, make_.names({port, answer})));
    body = make_.input(make_.name(port), joined(lists, {answer}), body);
    body = make_.restrict({port}, make_.output(make_.name(reply), {make_.name(port)}, body));
    body = make_.input(make_.name(create), {reply}, body);
    expansion_.define(
        make_.definition(expansion_.member(agent_, "on_create"), {implicit_.front(), create}, body),
        {Generated::Kind::Lifecycle});

    body = make_.input(make_.name(port), {}, make_.call(agent_.name, make_.names(implicit_)));
    body = make_.output(make_.name(answer), {make_.boolean(true)}, body);
    if (agent_.accepts != kNone)
      body = make_.when(agent_.accepts, body,
                        make_.output(make_.name(answer), {make_.boolean(false)}, make_.nil()));
    if (setup != kNone) body = make_.sequence(setup, body);
    expansion_.define(make_.definition(activate, joined(implicit_, {port, answer}), body),
                      {Generated::Kind::Lifecycle});
  }

  Expansion& expansion_;
  TermMaker& make_;
  Terms& terms_;
  const AgentBlock& agent_;
  Names implicit_;
  std::map<Symbol, const AgentState*> states_;
};

// The `name` of `name = value`, or null.
const Expr* setting_name(const Terms& terms, ExprId id) {
  const Expr& setting = terms.exprs[id];
  if (setting.kind != ExprKind::Chain || terms.operators(setting).front().kind != OperatorKind::Equal)
    return nullptr;
  const Expr& name = terms.exprs[terms.ids(setting.operands).front()];
  return name.kind == ExprKind::Identifier ? &name : nullptr;
}

void read_setting(const Expansion& expansion, const AgentBlock& agent, ExprId id, bool may_set_links,
                  std::vector<ExprId>& values) {
  const Terms& terms = expansion.make.terms;
  const Expr* name = setting_name(terms, id);
  if (name == nullptr) {
    expansion.error("syntax", terms.exprs[id].span,
                    "expected 'property = value'; a value with 'and', 'or' or a comparison needs brackets");
    return;
  }
  const std::string text = expansion.text(name->name);
  const auto need = std::ranges::find(agent.needs, name->name, &AgentNeed::name);
  if (need == agent.needs.end()) {
    expansion.error("unknown-property", name->span, "the agent '{}' has no property '{}'{}",
                    expansion.text(agent.name), text, speller_of(agent.needs, terms.symbols).hint(text));
  } else if (need->kind != AgentNeed::Kind::Property && !may_set_links) {
    expansion.error("unknown-property", name->span, "'{}' is a link, so it is wired with '->'", text);
  } else if (std::exchange(values[static_cast<std::size_t>(need - agent.needs.begin())],
                           terms.ids(terms.exprs[id].operands).back()) != kNone) {
    expansion.error("duplicate-property", name->span, "'{}' is given twice", text);
  }
}

}  // namespace

void expand_agent(Expansion& expansion, const AgentBlock& agent) {
  const AgentBlock& first = *expansion.agents.at(agent.name);
  if (&first == &agent) {
    AgentExpander(expansion, agent).run();
    return;
  }
  expansion
      .error("duplicate-definition", agent.span, "there is already an agent '{}'", expansion.text(agent.name))
      .notes.push_back({"it is first defined here", first.span});
}

std::optional<std::vector<ExprId>> values_of_needs(Expansion& expansion, const AgentBlock& agent,
                                                   Slice arguments, Span use, bool may_set_links) {
  const std::size_t before = expansion.diagnostics.size();
  std::vector<ExprId> values(agent.needs.size(), kNone);
  for (const ExprId id : expansion.make.terms.ids(arguments))
    read_setting(expansion, agent, id, may_set_links, values);
  if (expansion.diagnostics.size() > before) return std::nullopt;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const AgentNeed& need = agent.needs[i];
    if (need.kind != AgentNeed::Kind::Property || values[i] != kNone) continue;
    expansion
        .error("missing-property", use, "'{0}' needs the property '{1}'; write '{0}({1} = ...)'",
               expansion.text(agent.name), expansion.text(need.name))
        .notes.push_back({"it is declared here", need.span});
  }
  if (expansion.diagnostics.size() > before) return std::nullopt;
  return values;
}

void expand_agent_calls(Expansion& expansion, ProcessId process) {
  TermMaker& make = expansion.make;
  for (const ProcessId id : nodes_of(make.terms, process)) {
    const Process call = make.terms.processes[id];
    const auto found = expansion.agents.find(call.name);
    if (call.kind != ProcessKind::CallOrInput || found == expansion.agents.end()) continue;
    const AgentBlock& agent = *found->second;
    if (agent.whole.file == kNoFile) continue;
    auto values = values_of_needs(expansion, agent, call.arguments, call.span, true)
                      .value_or(std::vector<ExprId>(agent.needs.size(), kNone));
    make.place = call.span;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] == kNone) values[i] = make.name(agent.needs[i].name);
    }
    values.insert(values.begin(), make.name(agent.name));
    make.terms.processes[id].arguments = make.terms.add_ids(values);
  }
}

}  // namespace nupi
