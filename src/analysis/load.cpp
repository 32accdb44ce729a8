#include "analysis/load.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "analysis/blocks/expand.hpp"
#include "analysis/formulas.hpp"
#include "analysis/guards.hpp"
#include "analysis/imports.hpp"
#include "analysis/link.hpp"
#include "analysis/params.hpp"
#include "analysis/report.hpp"
#include "analysis/resolver.hpp"
#include "analysis/warnings/warn.hpp"

namespace nupi {
namespace {

constexpr std::size_t kMaxDiagnostics = 500;

// All tests share the processes that stand for their verdicts, so these take the place of the test that runs.
void place_verdicts(Model& model) {
  const Definition& main = model.definitions[model.main];
  if (std::ranges::count(model.blocks.harnesses, main.name, &Harness::start) == 0) return;
  for (Definition& definition : model.definitions) {
    if (definition.name == model.blocks.passed || definition.name == model.blocks.failed)
      definition.span = model.terms.processes[definition.body].span = main.span;
  }
}

void find_main(const LoadOptions& options, Model& model, Diagnostics& diagnostics) {
  const std::string name = options.main.value_or("Main");
  const bool required = options.needs_main || options.main;
  const Symbols& symbols = model.terms.symbols;
  const auto main = std::ranges::find(model.definitions, symbols.find(name), &Definition::name);
  if (main == model.definitions.end()) {
    if (!required || has_errors(diagnostics)) return;  // A syntax error may have hidden it.
    const std::string hint = speller_of(model.definitions, symbols).hint(name);
    report_error(diagnostics, "no-main", Span{.file = 0},
                 fmt::format("there is no definition '{}' to start from{}", name, hint))
        .notes.push_back({fmt::format("write 'def {} = ...', or name another with --main", name)});
  } else if (main->parameters.size == 0) {
    model.main = static_cast<DefinitionId>(main - model.definitions.begin());
    place_verdicts(model);
  } else if (required) {
    report_error(
        diagnostics, "main-has-parameters", main->span,
        fmt::format("a run starts at '{}', so it can have no parameters; use 'param' instead", name));
  }
}

// A declaration reaches from its name to the next one's.
void name_declarations(const std::vector<ParsedFile>& files, const Symbols& symbols,
                       Diagnostics& diagnostics) {
  if (diagnostics.empty()) return;
  using Start = std::pair<Span, Symbol>;
  std::vector<Start> starts;
  const auto add = [&](const auto& declarations) {
    for (const auto& declaration : declarations) starts.emplace_back(declaration.span, declaration.name);
  };
  for (const ParsedFile& file : files) {
    add(file.declarations.definitions);
    add(file.declarations.functions);
    add(file.declarations.params);
    add(file.declarations.observed);
    add(file.declarations.rated_channels);
    add(file.declarations.properties);
    add(file.declarations.measures);
    for (const Fairness& fairness : file.declarations.fairness) starts.emplace_back(fairness.span, kNone);
  }
  std::ranges::sort(starts);
  for (Diagnostic& diagnostic : diagnostics) {
    const auto after = std::ranges::upper_bound(starts, diagnostic.span, {}, &Start::first);
    if (after == starts.begin() || (after - 1)->first.file != diagnostic.span.file) continue;
    if ((after - 1)->second != kNone) diagnostic.definition = symbols[(after - 1)->second];
  }
}

void sort_and_cap(Diagnostics& diagnostics) {
  const auto key = [](const Diagnostic& diagnostic) {
    return std::tie(diagnostic.span, diagnostic.code, diagnostic.message);
  };
  std::ranges::sort(diagnostics, {}, key);
  // A test's harness has many copies of one expression.
  diagnostics.erase(std::ranges::unique(diagnostics, {}, key).begin(), diagnostics.end());
  if (diagnostics.size() <= kMaxDiagnostics) return;
  const Severity severity = has_errors(diagnostics) ? Severity::Error : Severity::Warning;
  const std::size_t more = diagnostics.size() - kMaxDiagnostics;
  diagnostics.resize(kMaxDiagnostics);
  diagnostics.push_back({severity, "too-many", fmt::format("{} not shown", counted(more, "more message"))});
}

}  // namespace

Loaded load(const Input& input, const LoadOptions& options) {
  Loaded loaded;
  auto& [model, diagnostics] = loaded;
  model.print = model.terms.symbols.intern("print");
  // With a file missing, every use of what it declares would be one more error.
  if (auto files = parse_files(input, options, model, diagnostics)) {
    Diagnostics found;
    expand_blocks(*files, options, model, found);
    link(*files, model, found);
    apply_settings(options.settings, model, diagnostics);
    find_main(options, model, diagnostics);
    gather_formulas(*files, options, model, found);
    Resolver resolver(model, found);
    resolver.resolve_model();
    resolve_formulas(resolver, model, found);
    order_params(model, found);
    check_guards(model, found);
    if (!has_errors(diagnostics) && !has_errors(found)) warn(input, options, model, found);
    name_declarations(*files, model.terms.symbols, found);
    std::ranges::move(found, std::back_inserter(diagnostics));
  }
  sort_and_cap(diagnostics);
  return loaded;
}

}  // namespace nupi
