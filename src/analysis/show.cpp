#include "analysis/show.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "syntax/printer/latex.hpp"
#include "syntax/printer/printer.hpp"

namespace nupi {
namespace {

constexpr std::size_t kTextWidth = 100;
constexpr std::size_t kLatexWidth = 68;  // What an article's line holds.

class ModelPrinter {
 public:
  ModelPrinter(const Model& model, Notation notation)
      : model_(model), symbols_(model.terms.symbols), notation_(notation) {}

  std::string run() {
    section(model_.params, &ModelPrinter::param);
    section(model_.functions, &ModelPrinter::function);
    section(model_.observed, &ModelPrinter::observed);
    section(model_.rated_channels, &ModelPrinter::rated_channel);
    section(shown_definitions(), &ModelPrinter::definition);
    section(model_.properties, &ModelPrinter::property);
    section(model_.fairness, &ModelPrinter::fairness);
    section(model_.measures, &ModelPrinter::measure);
    if (notation_ == Notation::Latex) return latex::document(text_);
    for (const AgentBlock& agent : model_.blocks.agents) block(agent.whole);
    for (const Scheme& scheme : model_.blocks.schemes) block(scheme.whole);
    for (const Harness& harness : model_.blocks.harnesses) block(harness.test.whole);
    return text_ + other_main() + queries();
  }

 private:
  // Text has the blocks as they were written. LaTeX has the definitions that agents and schemes stand for.
  [[nodiscard]] std::vector<Definition> shown_definitions() const {
    const Blocks& blocks = model_.blocks;
    std::vector<Definition> shown = model_.definitions;
    std::erase_if(shown, [&](const Definition& definition) {
      if (notation_ != Notation::Latex)
        return blocks.generated.contains(definition.name) && !definition.overrides;
      return blocks.is(definition.name, Generated::Kind::Harness) ||
             blocks.is(definition.name, Generated::Kind::Run);
    });
    return shown;
  }

  void block(Span whole) { text_ += fmt::format("\n{}\n", model_.sources.text(whole)); }

  template <class Declaration>
  void section(const std::vector<Declaration>& declarations,
               void (ModelPrinter::*print)(Printer&, const Declaration&) const) {
    if (!declarations.empty() && !text_.empty()) text_ += '\n';
    for (const Declaration& declaration : declarations) {
      Printer printer(model_.terms, notation_);
      printer.pen().open();
      (this->*print)(printer, declaration);
      printer.pen().close();
      if (notation_ == Notation::Latex) {
        text_ += fmt::format("\\begin{{flalign*}}\n&{} &&\n\\end{{flalign*}}\n",
                             printer.pen().finish(kLatexWidth));
      } else {
        text_ += printer.pen().finish(kTextWidth) + '\n';
      }
    }
  }

  // `keyword name(parameters) =`, ready for the body.
  void head(Printer& printer, std::string_view keyword, Symbol name, Slice parameters = {}) const {
    printer.pen().keyword(keyword);
    printer.pen().name(symbols_[name]);
    if (parameters.size > 0) printer.binders(parameters);
    printer.pen().sign(" =");
    printer.pen().line(Layout::Break::Together, true, 2);
  }

  void param(Printer& printer, const Param& param) const {
    head(printer, "param ", param.name);
    printer.expr(param.value);
  }

  void function(Printer& printer, const Function& function) const {
    head(printer, "fun ", function.name, function.parameters);
    printer.expr(function.body);
  }

  void observed(Printer& printer, const Observed& observed) const {
    printer.pen().keyword("observe ");
    printer.pen().name(symbols_[observed.name]);
  }

  void rated_channel(Printer& printer, const RatedChannel& channel) const {
    printer.pen().keyword("chan ");
    printer.pen().name(symbols_[channel.name]);
    printer.pen().sign(" @ ");
    printer.expr(channel.rate);
  }

  void definition(Printer& printer, const Definition& definition) const {
    if (notation_ != Notation::Latex && model_.blocks.generated.contains(definition.name))
      printer.pen().keyword("override ");
    head(printer, definition.idle ? "idle def " : "def ", definition.name, definition.parameters);
    printer.process(definition.body);
  }

  void property(Printer& printer, const Property& property) const {
    head(printer, "property ", property.name);
    printer.expr(property.formula);
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): `section` takes a member.
  void fairness(Printer& printer, const Fairness& fairness) const {
    printer.pen().keyword("fairness ");
    if (fairness.condition != kNone) {
      printer.expr(fairness.condition);
      printer.pen().line(Layout::Break::IfNeeded, true, 2);
      printer.pen().sign("=> ");
    }
    printer.expr(fairness.goal);
  }

  void measure(Printer& printer, const Measure& measure) const {
    head(printer, "measure ", measure.name);
    printer.expr(measure.value);
  }

  // What keeps the meaning of --main.
  [[nodiscard]] std::string other_main() const {
    if (model_.main == kNone) return "";
    const std::string& start = symbols_[model_.definitions[model_.main].name];
    if (start == "Main") return "";
    const bool taken = std::ranges::count(model_.definitions, symbols_.find("Main"), &Definition::name) > 0;
    return taken ? fmt::format("\n// Run with --main {}\n", start) : fmt::format("\ndef Main = {}\n", start);
  }

  // .pi text has no place for these, so each becomes the command that asks it.
  [[nodiscard]] std::string queries() const {
    std::string text;
    for (const EquivalenceQuery& query : model_.queries) {
      std::vector<std::string> names;
      names.reserve(query.distinct.size());
      for (const Symbol name : query.distinct) names.push_back(symbols_[name]);
      text += fmt::format("\n// {}\n//   nupi equiv FILE {} {} --open{}", query.text,
                          argument(symbols_[query.left]), argument(symbols_[query.right]),
                          query.weak ? " --weak" : "");
      if (!names.empty()) text += " --isolate --distinct " + argument(fmt::to_string(fmt::join(names, ",")));
      text += '\n';
    }
    return text;
  }

  // Of the characters in a name, only a prime means something to a shell.
  static std::string argument(const std::string& names) {
    return names.find('\'') == std::string::npos ? names : fmt::format("\"{}\"", names);
  }

  const Model& model_;
  const Symbols& symbols_;
  Notation notation_;
  std::string text_;
};

}  // namespace

std::string show(const Model& model, Notation notation) { return ModelPrinter(model, notation).run(); }

}  // namespace nupi
