#include "analysis/params.hpp"

#include <algorithm>

#include "analysis/graph.hpp"
#include "analysis/report.hpp"
#include "syntax/parse.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

std::string unknown_param_message(const Model& model, const std::string& name) {
  const Symbols& symbols = model.terms.symbols;
  std::string hint = speller_of(model.params, symbols).hint(name);
  constexpr std::size_t kMostListed = 20;
  if (hint.empty() && model.params.size() <= kMostListed) {
    for (const Param& param : model.params) hint += (hint.empty() ? "; it has " : ", ") + symbols[param.name];
  }
  return fmt::format("the model has no param '{}'{}", name, hint);
}

// What a vertex of the graph stands for. Params come first, then functions, then rates.
struct Formula {
  Symbol name = kNone;
  Span span;
  ExprId expr = kNone;
};

std::vector<Formula> formulas_of(const Model& model) {
  std::vector<Formula> formulas;
  formulas.reserve(model.params.size() + model.functions.size() + model.rated_channels.size());
  for (const Param& param : model.params) formulas.push_back({param.name, param.span, param.value});
  for (const Function& fun : model.functions) formulas.push_back({fun.name, fun.span, fun.body});
  for (const RatedChannel& chan : model.rated_channels) formulas.push_back({chan.name, chan.span, chan.rate});
  return formulas;
}

void reorder(Model& model, const std::vector<DependencyGraph::Vertex>& order) {
  std::vector<Param> params;
  std::vector<std::uint32_t> moved_to(model.params.size());
  for (const std::uint32_t vertex : order) {
    if (vertex >= model.params.size()) continue;
    moved_to[vertex] = static_cast<std::uint32_t>(params.size());
    params.push_back(model.params[vertex]);
  }
  model.params = std::move(params);
  for (Expr& expr : model.terms.exprs) {
    if (expr.kind == ExprKind::Param) expr.target = moved_to[expr.target];
  }
}

}  // namespace

void apply_settings(const std::vector<std::string>& settings, Model& model, Diagnostics& diagnostics) {
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos || equals == 0) {
      report_error(diagnostics, "bad-setting", {}, fmt::format("-D needs NAME=VALUE, but got '{}'", setting));
      continue;
    }
    std::string name = setting.substr(0, equals);
    name.erase(name.find_last_not_of(' ') + 1);
    const auto param = std::ranges::find(model.params, model.terms.symbols.find(name), &Param::name);
    if (param == model.params.end()) {
      report_error(diagnostics, "unknown-param", {}, unknown_param_message(model, name));
      continue;
    }
    const FileId file = model.sources.add(fmt::format("<-D {}>", name), setting.substr(equals + 1));
    param->value = parse_expression(model.sources, file, model.terms, diagnostics);
  }
}

void order_params(Model& model, Diagnostics& diagnostics) {
  const Terms& terms = model.terms;
  const std::vector<Formula> formulas = formulas_of(model);
  const auto params = static_cast<std::uint32_t>(model.params.size());
  std::vector<DependencyGraph::Edge> edges;
  std::vector<ExprId> clock_read(formulas.size(), kNone);
  for (std::uint32_t vertex = 0; vertex < formulas.size(); ++vertex) {
    walk_expr(terms, formulas[vertex].expr, [&](ExprId id) {
      const Expr& expr = terms.exprs[id];
      if (expr.kind == ExprKind::Param) edges.emplace_back(vertex, expr.target);
      if (expr.kind == ExprKind::FunctionCall) edges.emplace_back(vertex, params + expr.target);
      if (expr.kind == ExprKind::Now) clock_read[vertex] = id;
    });
  }
  const DependencyGraph graph(formulas.size(), std::move(edges));

  for (const auto& cycle : graph.cycles(params)) {
    std::vector<std::string> names;
    names.reserve(cycle.size());
    for (const std::uint32_t vertex : cycle) names.push_back(terms.symbols[formulas[vertex].name]);
    report_error(diagnostics, "param-cycle", formulas[cycle.front()].span,
                 fmt::format("the param '{}' depends on itself: {}", names.front(), cycle_text(names)));
  }
  graph.inherit(clock_read);
  for (std::uint32_t vertex = 0; vertex < formulas.size(); ++vertex) {
    const bool is_function = vertex >= params && vertex < params + model.functions.size();
    if (is_function || clock_read[vertex] == kNone) continue;
    report_error(diagnostics, "now-in-constant", formulas[vertex].span,
                 fmt::format("the {} '{}' is fixed before the run starts, so it cannot read 'now'",
                             vertex < params ? "param" : "rate of", terms.symbols[formulas[vertex].name]))
        .notes.push_back({"'now' is read here", terms.exprs[clock_read[vertex]].span});
  }
  reorder(model, graph.order());
}

}  // namespace nupi
