// Carries out the commands of a Mobility Workbench script, in order.
#include <algorithm>
#include <array>
#include <charconv>

#include "analysis/report.hpp"
#include "dialects/calculi.hpp"
#include "dialects/calculus/read.hpp"
#include "dialects/mwb/translate.hpp"
#include "grammar/mwb.hpp"
#include "syntax/walk.hpp"

namespace nupi::calculus::mwb {
namespace {

// Without line breaks, or whatever a comment holds beyond ASCII.
std::string one_line(std::string_view text) {
  std::string line;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool continues =
        text[i] == '\\' && text.find_first_not_of(" \t", i + 1) == text.find_first_of("\r\n", i);
    const bool blank = continues || text[i] <= ' ' || text[i] > '~';
    if (!blank || !line.ends_with(' ')) line += blank ? ' ' : text[i];
  }
  return line;
}

class Script {
 public:
  explicit Script(TermWriter& writer)
      : writer_(writer), tree_(writer.tree()), terms_(writer.terms()), agents_(writer) {}

  void run() {
    NodeId first = 0;
    for (const NodeId id : tree_.statements) {
      if (tree_[id].form == Form::Exit) {
        if (id != tree_.statements.back()) warn(tree_[id], "nothing after this is read");
        break;
      }
      if (tree_[id].form == Form::Define) agents_.define(id);
      for (; first < id; ++first) {
        if (tree_[first].form == Form::Call) agents_.note_call(first);
      }
      carry_out(tree_[id]);
    }
    for (const Symbol name : agents_.names()) agents_.instance(name, kNone);
    define_instances();
    name_instances();
  }

 private:
  void carry_out(const Node& command) {
    const auto children = tree_.children(command);
    switch (command.form) {
      case Form::StrongQuery:
      case Form::WeakQuery: ask(command); break;
      case Form::Push:
        for (const NodeId name : children) agents_.push(name);
        break;
      case Form::Pop: agents_.pop(children.empty() ? 1 : number(tree_.head(command))); break;
      case Form::Reset: agents_.pop(SIZE_MAX); [[fallthrough]];
      case Form::Clear:
        if (children.empty()) agents_.clear_all();
        for (const NodeId name : children) agents_.clear(tree_[name].name);
        break;
      case Form::Load:
        fail("unsupported", command.span, "a script cannot load another here",
             "join the files instead: cat first second | nupi check - --from mwb");
      case Form::Unanswered:
        warn(command,
             fmt::format("nupi does not answer '{}', only eq, weq, eqd and weqd", tree_.text(command)));
        break;
      default: break;
    }
  }

  void warn(const Node& command, std::string message) {
    writer_.report(Severity::Warning, "skipped-command", command.span, std::move(message));
  }

  [[nodiscard]] std::size_t number(const Node& node) const {
    const std::string_view digits = tree_.text(node);
    std::size_t value = SIZE_MAX;  // Stays if the number is larger still.
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
  }

  void define_instances() {
    for (; defined_ < agents_.size(); ++defined_) {
      const Instance& instance = agents_[defined_];
      if (instance.is_concretion) continue;
      const Node& definition = tree_[instance.agent.definition];
      std::vector<BinderId> parameters = writer_.bind(instance.agent.parameters);
      const Abstraction rest = translate(writer_, agents_, tree_.body(definition), defined_);
      writer_.scope().restore({});
      std::ranges::copy(rest.parameters, std::back_inserter(parameters));
      note_public_names(rest.body, in_agents_);
      definition_of_[defined_] = writer_.declarations().definitions.size();
      writer_.define(kNone, tree_.head(definition).span, parameters, rest.body);
    }
  }

  void ask(const Node& command) {
    const auto children = tree_.children(command);
    Abstraction left = translate(writer_, agents_, children[children.size() - 2], kNone);
    Abstraction right = translate(writer_, agents_, children.back(), kNone);
    define_instances();
    if (writer_.has_failed()) return;
    if (left.parameters.size() != right.parameters.size()) {
      writer_.report(Severity::Error, "wrong-arity", command.span,
                     fmt::format("the first agent still takes {}, but the second {}",
                                 counted(left.parameters.size(), "name"), right.parameters.size()));
      return;
    }
    EquivalenceQuery query{
        .weak = command.form == Form::WeakQuery, .span = command.span, .text = one_line(tree_.text(command))};
    std::set<Symbol> taken;
    for (const NodeId name : children.first(children.size() - 2)) {
      if (taken.insert(tree_[name].name).second) query.distinct.push_back(tree_[name].name);
    }
    // The names that two abstractions are given may equal the distinct ones, as only received names can.
    if (!query.distinct.empty() && !left.parameters.empty()) {
      const Value channel{writer_.fresh("given"), kNone, command.span};
      left = receiving(left, channel);
      right = receiving(right, channel);
    }
    note_public_names(left.body, taken);
    note_public_names(right.body, taken);
    // Two abstractions are compared on the same names, which occur in neither.
    std::vector<Symbol> names;
    for (const BinderId parameter : left.parameters) {
      const Symbol name = terms_.binders[parameter].name;
      const bool is_new = !in_agents_.contains(name) && taken.insert(name).second;
      names.push_back(is_new ? name : writer_.fresh(terms_.symbols[name]));
    }
    query.left = define_side(left, names, "left");
    query.right = define_side(right, names, "right");
    writer_.declarations().queries.push_back(std::move(query));
  }

  Abstraction receiving(const Abstraction& side, Value channel) {
    const ProcessId input = writer_.action(Form::Input, channel, channel.span);
    terms_.processes[input].binders = terms_.add_ids(side.parameters);
    return {{}, writer_.chain(std::array{input, side.body})};
  }

  Symbol define_side(const Abstraction& side, const std::vector<Symbol>& names, std::string_view which) {
    std::unordered_map<BinderId, Symbol> given;
    for (std::size_t i = 0; i < names.size(); ++i) given[side.parameters[i]] = names[i];
    each_name(side.body, [&](Expr& name) {
      if (const auto found = given.find(name.target); found != given.end())
        name = {name.kind, name.span, found->second};
    });
    const Symbol name =
        writer_.fresh(fmt::format("Query{}_{}", writer_.declarations().queries.size() + 1, which));
    writer_.define(name, terms_.processes[side.body].span, {}, side.body);
    return name;
  }

  void each_name(ProcessId body, const auto& visit) {
    walk_process(terms_, body, [&](ProcessId id) {
      walk_own_exprs(terms_, terms_.processes[id], [&](ExprId expr) {
        if (terms_.exprs[expr].kind == ExprKind::Identifier) visit(terms_.exprs[expr]);
      });
    });
  }

  void note_public_names(ProcessId body, std::set<Symbol>& names) {
    each_name(body, [&](const Expr& name) {
      if (name.target == kNone) names.insert(name.name);
    });
  }

  // The last instance of an agent has its name.
  void name_instances() {
    std::vector<Definition>& definitions = writer_.declarations().definitions;
    std::unordered_map<Symbol, InstanceId> last;
    for (const auto& [id, index] : definition_of_) last[agents_[id].agent.name] = id;
    for (const auto& [id, index] : definition_of_) {
      const Symbol name = agents_[id].agent.name;
      definitions[index].name = last[name] == id ? name : writer_.fresh(terms_.symbols[name]);
    }
    for (const Definition& definition : definitions) {
      walk_process(terms_, definition.body, [&](ProcessId id) {
        Process& call = terms_.processes[id];
        if (call.kind == ProcessKind::CallOrInput)
          call.name = definitions[definition_of_.at(std::exchange(call.target, kNone))].name;
      });
    }
    std::ranges::stable_sort(definitions, {}, &Definition::span);
  }

  TermWriter& writer_;
  const Tree& tree_;
  Terms& terms_;
  Agents agents_;
  InstanceId defined_ = 0;  // The instances before this one have been translated.
  std::map<InstanceId, std::size_t> definition_of_;
  std::set<Symbol> in_agents_;  // The public names that occur in them.
};

}  // namespace
}  // namespace nupi::calculus::mwb

namespace nupi {

Declarations read_mwb(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics) {
  return calculus::read<grammar::dialect::mwb::file>(
      sources, file, terms, diagnostics,
      [](calculus::TermWriter& writer) { calculus::mwb::Script(writer).run(); });
}

}  // namespace nupi
