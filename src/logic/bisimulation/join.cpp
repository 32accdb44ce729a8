#include "logic/bisimulation/subjects.hpp"

namespace nupi::bisimulation {
namespace {

class Joiner {
 public:
  Joiner(Model& model, const Model& other)
      : model_(model),
        terms_(model.terms),
        other_(other),
        files_(count(model.sources)),
        processes_(count(terms_.processes)),
        exprs_(count(terms_.exprs)),
        binders_(count(terms_.binders)),
        definitions_(count(model.definitions)),
        functions_(count(model.functions)),
        params_(count(model.params)) {}

  DefinitionId run() {
    for (FileId file = 0; file < other_.sources.size(); ++file)
      model_.sources.add(other_.sources.path(file), std::string(other_.sources.text(file)));
    for (const Binder& binder : other_.terms.binders) terms_.add(named(binder));
    for (const Expr& expr : other_.terms.exprs) add(named(expr));
    for (const Process& process : other_.terms.processes) add(named(process));

    for (const Definition& definition : other_.definitions) add(model_.definitions, definition, processes_);
    for (const Function& function : other_.functions) add(model_.functions, function, exprs_);
    for (const Param& param : other_.params) model_.params.emplace_back(named(param)).value += exprs_;
    for (const RatedChannel& channel : other_.rated_channels)
      model_.rated_channels.emplace_back(named(channel)).rate += exprs_;
    for (const Observed& observed : other_.observed) model_.observed.push_back(named(observed));
    return shifted(other_.main, definitions_);
  }

 private:
  static std::uint32_t count(const auto& items) { return static_cast<std::uint32_t>(items.size()); }
  static std::uint32_t shifted(std::uint32_t id, std::uint32_t by) { return id == kNone ? kNone : id + by; }

  Slice shifted(Slice slice, std::uint32_t by) {
    std::vector<std::uint32_t> ids;
    for (const std::uint32_t id : other_.terms.ids(slice)) ids.push_back(shifted(id, by));
    return terms_.add_ids(ids);
  }

  template <class Node>
  Node named(Node node) {
    if (node.name != kNone) node.name = terms_.symbols.intern(other_.terms.symbols[node.name]);
    node.span.file = shifted(node.span.file, files_);
    return node;
  }

  template <class Declaration>
  void add(std::vector<Declaration>& declarations, const Declaration& declaration, std::uint32_t bodies) {
    Declaration& added = declarations.emplace_back(named(declaration));
    added.parameters = shifted(added.parameters, binders_);
    added.body += bodies;
  }

  void add(Expr expr) {
    const auto written = other_.terms.operators(expr);
    std::vector<Operator> operators(written.begin(), written.end());
    for (Operator& each : operators) each.span.file = shifted(each.span.file, files_);
    expr.operators = terms_.add_operators(operators);
    expr.operands = shifted(expr.operands, exprs_);
    if (expr.kind == ExprKind::Variable || binds_target(expr.kind)) expr.target += binders_;
    if (expr.kind == ExprKind::Param) expr.target += params_;
    if (expr.kind == ExprKind::FunctionCall) expr.target += functions_;
    terms_.add(expr);
  }

  void add(Process process) {
    process.target = shifted(process.target, definitions_);
    process.subject = shifted(process.subject, exprs_);
    process.arguments = shifted(process.arguments, exprs_);
    process.binders = shifted(process.binders, binders_);
    process.parts = shifted(process.parts, processes_);
    process.next = shifted(process.next, processes_);
    terms_.add(process);
  }

  Model& model_;
  Terms& terms_;
  const Model& other_;
  // How many of each the model had.
  std::uint32_t files_;
  std::uint32_t processes_;
  std::uint32_t exprs_;
  std::uint32_t binders_;
  std::uint32_t definitions_;
  std::uint32_t functions_;
  std::uint32_t params_;
};

}  // namespace

DefinitionId join_models(Model& model, const Model& other) { return Joiner(model, other).run(); }

}  // namespace nupi::bisimulation
