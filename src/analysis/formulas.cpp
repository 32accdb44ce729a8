#include "analysis/formulas.hpp"

#include <algorithm>
#include <map>

#include "analysis/report.hpp"
#include "syntax/parse.hpp"

namespace nupi {
namespace {

template <class Declaration>
std::vector<Declaration> merge(const std::vector<ParsedFile>& files,
                               std::vector<Declaration> Declarations::* kind, std::string_view keyword,
                               const Symbols& symbols, Diagnostics& diagnostics) {
  std::vector<Declaration> merged;
  std::map<Symbol, Span> seen;
  for (const ParsedFile& file : files) {
    for (const Declaration& declaration : file.declarations.*kind) {
      merged.push_back(declaration);
      const auto [first, is_new] = seen.emplace(declaration.name, declaration.span);
      if (is_new) continue;
      report_error(diagnostics, "duplicate-definition", declaration.span,
                   fmt::format("there is already a {} '{}'", keyword, symbols[declaration.name]))
          .notes.push_back({"it is first defined here", first->second});
    }
  }
  return merged;
}

template <class Declaration>
std::vector<Declaration> parse_extra(const std::vector<std::string>& texts, const std::string& path,
                                     decltype(parse_formula) parse, Model& model, Diagnostics& diagnostics) {
  std::vector<Declaration> parsed;
  for (const std::string& text : texts) {
    const FileId file = model.sources.add(path, text);
    parsed.push_back({model.terms.symbols.intern(text),
                      Span{file, 0, static_cast<std::uint32_t>(model.sources.text(file).size())},
                      parse(model.sources, file, model.terms, diagnostics)});
  }
  return parsed;
}

}  // namespace

void gather_formulas(const std::vector<ParsedFile>& files, const LoadOptions& options, Model& model,
                     Diagnostics& diagnostics) {
  model.properties = merge(files, &Declarations::properties, "property", model.terms.symbols, diagnostics);
  model.measures = merge(files, &Declarations::measures, "measure", model.terms.symbols, diagnostics);
  for (const ParsedFile& file : files) {
    const std::vector<Fairness>& fairness = file.declarations.fairness;
    model.fairness.insert(model.fairness.end(), fairness.begin(), fairness.end());
    std::ranges::copy(file.declarations.queries, std::back_inserter(model.queries));
  }
  model.extra_properties =
      parse_extra<Property>(options.formulas, "<formula>", parse_formula, model, diagnostics);
  model.extra_measures =
      parse_extra<Measure>(options.measures, "<measure>", parse_measure, model, diagnostics);
}

}  // namespace nupi
