// From CCS to .pi. A restriction or relabelling reaches into the definitions called under it, so those take
// the labels as parameters: `A` becomes `A_(a, b)`, and `A` itself calls that with the public names.
#include <algorithm>
#include <array>

#include "dialects/calculi.hpp"
#include "dialects/calculus/read.hpp"
#include "dialects/ccs/expansion.hpp"
#include "dialects/ccs/sorts.hpp"
#include "grammar/ccs.hpp"

namespace nupi::calculus::ccs {
namespace {

class Translator {
 public:
  Translator(TermWriter& writer, const Program& program)
      : writer_(writer),
        scope_(writer.scope()),
        program_(program),
        tree_(writer.tree()),
        sorts_(writer, program) {}

  void run() {
    for (const NodeId id : tree_.statements) {
      if (tree_[id].form != Form::Define) continue;
      Callee& callee = callees_[id] = {tree_.head(tree_[id]).name, sorts_.parameters(id)};
      if (!callee.labels.empty()) callee.name = writer_.fresh(stem(callee.name) + '_');
    }
    for (const auto& [id, callee] : callees_) {
      const Node& name = tree_.head(tree_[id]);
      owner_ = name.name;
      if (callee.name != name.name) writer_.define(name.name, name.span, {}, call(callee, name.span));
      define(callee, name.span, [&, body = tree_.body(tree_[id])] { return process(body); });
    }
  }

 private:
  struct Callee {
    Symbol name = kNone;
    std::vector<Symbol> labels;  // Its parameters.
  };

  // Primes can stand only at the end of a name.
  [[nodiscard]] std::string stem(Symbol name) const {
    std::string text = writer_.terms().symbols[name];
    std::ranges::replace(text, '\'', '_');
    return text;
  }

  void define(const Callee& callee, Span span, const auto& make_body) {
    const Scope::Mark outside = scope_.mark();
    scope_.hide_all();
    std::vector<BinderId> parameters;
    parameters.reserve(callee.labels.size());
    for (const Symbol label : callee.labels) parameters.push_back(writer_.bind(label, span));
    writer_.define(callee.name, span, parameters, make_body());
    scope_.restore(outside);
  }

  ProcessId call(const Callee& callee, Span span) {
    std::vector<Value> values;
    values.reserve(callee.labels.size());
    for (const Symbol label : callee.labels) values.push_back(scope_(label, span));
    return writer_.call(callee.name, values, span);
  }

  ProcessId process(NodeId id) {
    const Scope::Mark outside = scope_.mark();
    std::vector<ProcessId> chain;
    for (; tree_[id].next != kNone; id = tree_[id].next) {
      const Node& node = tree_[id];
      if (node.form == Form::Relabel) {
        if (!sorts_.is_substitution(id)) break;
        substitute(node);
      } else if (node.form != Form::Restrict) {
        chain.push_back(writer_.prefix(node));
      } else if (const auto labels = program_.restricted(node); !labels.empty()) {
        chain.push_back(writer_.restriction(writer_.bind(labels), node.span));
      }
    }
    chain.push_back(last(id));
    scope_.restore(outside);
    return writer_.chain(chain);
  }

  ProcessId last(NodeId id) {
    const Node& node = tree_[id];
    if (node.form == Form::Relabel) return list_states(id);
    if (node.form == Form::Call) return call(callees_.at(program_.callee(node)), node.span);
    std::vector<ProcessId> parts;
    for (const NodeId part : tree_.children(node)) parts.push_back(process(part));
    return writer_.join(node.form, parts, node.span);
  }

  // All at once, so that `[a/b, b/a]` swaps.
  void substitute(const Node& relabelling) {
    const auto pairs = tree_.children(relabelling);
    const std::vector<Value> values = writer_.values(pairs);
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
      if (tree_[pairs[i]].form != Form::Tau) scope_.set(tree_[pairs[i + 1]].name, values[i]);
    }
  }

  // One definition for each state.
  ProcessId list_states(NodeId relabelling) {
    const Span span = tree_[relabelling].span;
    const std::vector<std::vector<Move>> graph = expand(program_, relabelling);
    std::set<Symbol> labels;
    for (const std::vector<Move>& moves : graph) {
      for (const Move& move : moves) {
        const Value value = scope_(move.label, span);
        if (value.binder != kNone || value.name != move.label) labels.insert(move.label);
      }
    }
    std::vector<Callee> states;
    states.reserve(graph.size());
    writer_.spend(graph.size() * labels.size(), span);
    while (states.size() < graph.size())
      states.push_back({writer_.fresh(writer_.terms().symbols[owner_]), {labels.begin(), labels.end()}});
    for (std::size_t i = 0; i < graph.size(); ++i) {
      define(states[i], span, [&] { return choice(graph[i], states, span); });
    }
    return call(states[0], span);
  }

  ProcessId choice(const std::vector<Move>& moves, const std::vector<Callee>& states, Span span) {
    std::vector<ProcessId> branches;
    for (const Move& move : moves) {
      const Span place = tree_[move.prefix].span;
      const std::array branch{writer_.action(move.form, scope_(move.label, place), place),
                              call(states[move.target], place)};
      branches.push_back(writer_.chain(branch));
    }
    return writer_.join(Form::Choice, branches, span);
  }

  TermWriter& writer_;
  Scope& scope_;
  const Program& program_;
  const Tree& tree_;
  Sorts sorts_;
  std::map<NodeId, Callee> callees_;  // By Define.
  Symbol owner_ = kNone;              // The definition in hand.
};

void translate(TermWriter& writer) {
  const Program program(writer);
  if (!writer.has_failed()) Translator(writer, program).run();
}

}  // namespace
}  // namespace nupi::calculus::ccs

namespace nupi {

Declarations read_ccs(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics) {
  return calculus::read<grammar::dialect::ccs::file>(sources, file, terms, diagnostics,
                                                     calculus::ccs::translate);
}

}  // namespace nupi
