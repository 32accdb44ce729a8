// pifra's terms are .pi terms, but for their main term and their way to write replication.
#include "grammar/pifra.hpp"

#include <algorithm>

#include "dialects/calculi.hpp"
#include "dialects/calculus/read.hpp"

namespace nupi::calculus {
namespace {

class PifraTranslator {
 public:
  explicit PifraTranslator(TermWriter& writer)
      : writer_(writer), tree_(writer.tree()), terms_(writer.terms()) {}

  void run() {
    std::vector<NodeId> main_terms;
    for (const NodeId id : tree_.statements) {
      if (tree_[id].form == Form::Define) {
        definitions_.emplace(tree_.head(tree_[id]).name, id);
      } else {
        main_terms.push_back(id);
      }
    }
    if (main_terms.size() > 1) {
      throw Fault{{.code = "two-main-terms",
                   .message = "this is a second main term; is a '.', '+' or '|' missing before it?",
                   .span = tree_[main_terms[1]].span,
                   .notes = {{"the first is here", tree_[main_terms[0]].span}}}};
    }
    main_ = terms_.symbols.intern("Main");
    own_main_ = !main_terms.empty() && definitions_.contains(main_) ? writer_.fresh("Main") : main_;
    for (const NodeId id : tree_.statements) {
      if (tree_[id].form == Form::Define) define(tree_[id]);
    }
    for (const NodeId id : main_terms) writer_.define(main_, tree_[id].span, {}, process(id));
  }

 private:
  // The main term takes the name `Main` from a definition that has it.
  [[nodiscard]] Symbol name_of(const Node& name) const { return name.name == main_ ? own_main_ : name.name; }

  void define(const Node& definition) {
    const Node& name = tree_.head(definition);
    const Scope::Mark outside = writer_.scope().mark();
    const std::vector<BinderId> parameters = writer_.bind(tree_.parameters(definition));
    ProcessId body = process(tree_.body(definition));
    writer_.scope().restore(outside);
    if (drop_copies(body, name_of(name), parameters, false)) {
      body = terms_.add(Process{.kind = ProcessKind::Replicate, .span = name.span, .next = body});
    }
    writer_.define(name_of(name), name.span, parameters, body);
  }

  // `P = Q | P` means `!Q`. Takes each such call out of its parallel composition, and says if there was one.
  bool drop_copies(ProcessId id, Symbol name, const std::vector<BinderId>& parameters, bool beside_others) {
    const auto passes = [&](ProcessKind kind) {
      return kind == ProcessKind::New || (kind == ProcessKind::Match && !beside_others);
    };
    while (passes(terms_.processes[id].kind)) id = terms_.processes[id].next;
    if (terms_.processes[id].kind != ProcessKind::Parallel) return false;
    const auto is_copy = [&](ProcessId part) {
      const Process& call = terms_.processes[part];
      return call.kind == ProcessKind::CallOrInput && call.name == name &&
             std::ranges::equal(terms_.ids(call.arguments), parameters, {},
                                [&](ExprId argument) { return terms_.exprs[argument].target; });
    };
    const auto written = terms_.ids(terms_.processes[id].parts);
    std::vector<ProcessId> parts(written.begin(), written.end());
    bool dropped = std::erase_if(parts, is_copy) > 0;
    for (const ProcessId part : parts) dropped |= drop_copies(part, name, parameters, true);
    if (dropped) {
      const ProcessId rest = writer_.join(Form::Parallel, parts, terms_.processes[id].span);
      terms_.processes[id] = std::exchange(terms_.processes[rest], {});
    }
    return dropped;
  }

  ProcessId process(NodeId id) {
    const Scope::Mark outside = writer_.scope().mark();
    std::vector<ProcessId> chain;
    for (; tree_[id].next != kNone; id = tree_[id].next) chain.push_back(writer_.prefix(tree_[id]));
    const Node& last = tree_[id];
    if (last.form == Form::Call) {
      chain.push_back(call(last));
    } else {
      std::vector<ProcessId> parts;
      for (const NodeId part : tree_.children(last)) parts.push_back(process(part));
      chain.push_back(writer_.join(last.form, parts, last.span));
    }
    writer_.scope().restore(outside);
    return writer_.chain(chain);
  }

  ProcessId call(const Node& node) {
    const auto callee = definitions_.find(tree_.head(node).name);
    const auto arguments = tree_.tail(node);
    if (callee == definitions_.end()) {
      writer_.report_undefined(tree_.head(node));
      return writer_.nil(node.span);
    }
    const Node& definition = tree_[callee->second];
    if (const std::size_t wanted = tree_.parameters(definition).size(); wanted != arguments.size()) {
      writer_.report_arity(node, wanted, arguments.size(), tree_.head(definition).span);
      return writer_.nil(node.span);
    }
    return writer_.call(name_of(tree_.head(node)), writer_.values(arguments), node.span);
  }

  TermWriter& writer_;
  const Tree& tree_;
  Terms& terms_;
  std::unordered_map<Symbol, NodeId> definitions_;
  Symbol main_ = kNone;
  Symbol own_main_ = kNone;
};

}  // namespace
}  // namespace nupi::calculus

namespace nupi {

Declarations read_pifra(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics) {
  return calculus::read<grammar::dialect::pifra::file>(
      sources, file, terms, diagnostics,
      [](calculus::TermWriter& writer) { calculus::PifraTranslator(writer).run(); });
}

}  // namespace nupi
