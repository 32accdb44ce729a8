#include "analysis/blocks/expand.hpp"

#include "analysis/blocks/expansion.hpp"
#include "syntax/print.hpp"

namespace nupi {
namespace {

void survey(const std::vector<ParsedFile>& files, Expansion& expansion) {
  const Symbol loader = expansion.make.terms.symbols.find(kLoader);
  for (const ParsedFile& file : files) {
    const Declarations& declared = file.declarations;
    for (const AgentBlock& agent : declared.agents) expansion.agents.emplace(agent.name, &agent);
    for (const Observed& observed : declared.observed) expansion.observed.insert(observed.name);
    for (const Param& param : declared.params) expansion.params.insert(param.name);
    for (const Scheme& scheme : declared.schemes) {
      for (const Wire& wire : scheme.wires) expansion.wired.insert({wire.from.name, wire.to.name});
    }
    for (const Definition& definition : declared.definitions) {
      if (definition.name == loader && !definition.overrides) expansion.blocks.loader_file = file.id;
    }
  }
}

// Those of the files that were named. The model's own file is the first to be read.
std::vector<Test> own_tests(const std::vector<ParsedFile>& files, const LoadOptions& options,
                            const Sources& sources) {
  std::vector<Test> tests;
  for (const ParsedFile& file : files) {
    if (file.id == 0 || std::ranges::count(options.with, sources.path(file.id), &Input::path) > 0)
      tests.insert(tests.end(), file.declarations.tests.begin(), file.declarations.tests.end());
  }
  return tests;
}

void expand_tests(Expansion& expansion, const std::vector<Test>& tests) {
  if (tests.empty()) return;
  define_verdicts(expansion, tests.front().span);
  std::map<Symbol, Span> seen;
  for (const Test& test : tests) {
    if (const auto [first, is_new] = seen.emplace(test.name, test.span); !is_new) {
      expansion
          .error("duplicate-definition", test.span, "there is already a test {}",
                 quoted_text(expansion.text(test.name)))
          .notes.push_back({"it is first defined here", first->second});
    } else if (test.whole.file != kNoFile && check_test(expansion, test)) {
      expand_test(expansion, test);
    }
  }
}

}  // namespace

void expand_blocks(std::vector<ParsedFile>& files, const LoadOptions& options, Model& model,
                   Diagnostics& diagnostics) {
  Expansion expansion{model.blocks, diagnostics, TermMaker(model.terms)};
  expansion.observed.insert(model.print);
  survey(files, expansion);
  const std::vector<Test> tests = own_tests(files, options, model.sources);
  if (!has_errors(diagnostics)) {
    warn_of_unknown_channels(expansion, tests);
    warn_of_idle_bans(expansion, tests);
  }
  for (ParsedFile& file : files) {
    expansion.definitions = &file.declarations.definitions;
    for (const AgentBlock& agent : file.declarations.agents) expand_agent(expansion, agent);
    for (const Scheme& scheme : file.declarations.schemes) expand_scheme(expansion, scheme);
  }
  expand_tests(expansion, tests);
}

}  // namespace nupi
