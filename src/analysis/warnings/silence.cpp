#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "analysis/report.hpp"
#include "analysis/warnings/passes.hpp"

namespace nupi {
namespace {

constexpr std::string_view kMarker = "// nupi: allow(";
constexpr std::string_view kSpace = " \t\r\n";
constexpr auto kCodes = std::to_array<std::string_view>(
    {"arity-clash", "input-or-call", "mixed-operators", "near-miss", "never-matches", "no-receiver",
     "no-sender", "not-a-channel", "out-of-scope", "shadowed", "unused"});

class Allowances {
 public:
  Allowances(const Model& model, Diagnostics& diagnostics) : model_(model), diagnostics_(diagnostics) {
    for (FileId file = 0; file < model.sources.size(); ++file) {
      const std::string_view text = model.sources.text(file);
      for (std::size_t at = text.find(kMarker); at != std::string_view::npos;) {
        const std::size_t end = line_end(text, at);
        read({file, static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end)});
        at = text.find(kMarker, end);
      }
    }
  }

  [[nodiscard]] bool cover(const Diagnostic& warning) const {
    if (lines_.empty() || warning.span.file == kNoFile) return false;
    const auto allows = [&](Span span, bool whole) {
      return lines_.contains({span.file, line_of(span), whole, warning.code});
    };
    const auto after =
        std::ranges::upper_bound(declarations_, std::pair(warning.span.file, warning.span.begin), {},
                                 [](Span span) { return std::pair(span.file, span.begin); });
    return allows(warning.span, false) ||
           (after != declarations_.begin() && (after - 1)->file == warning.span.file &&
            allows(*(after - 1), true));
  }

 private:
  static std::size_t line_end(std::string_view text, std::size_t from) {
    return std::min(text.find_first_of("\r\n", from), text.size());
  }

  [[nodiscard]] std::uint32_t line_of(Span span) const { return model_.sources.position(span).line; }

  void read(Span comment) {
    if (declarations_.empty()) find_declarations();
    const std::string_view text = model_.sources.text(comment.file);
    const std::string_view line = model_.sources.line(comment.file, line_of(comment));
    const bool alone = line.substr(line.find_first_not_of(kSpace)).starts_with(kMarker);
    std::size_t target = comment.begin;
    while (alone && text.substr(target).starts_with("//")) {
      target = std::min(text.find_first_not_of(kSpace, line_end(text, target)), text.size());
    }
    const std::uint32_t target_line = line_of({comment.file, static_cast<std::uint32_t>(target)});

    std::string_view list = model_.sources.text(comment).substr(kMarker.size());
    list = list.substr(0, list.find(')'));
    while (list.find_first_not_of(", ") != std::string_view::npos) {
      list.remove_prefix(list.find_first_not_of(", "));
      const std::string_view code = list.substr(0, list.find_first_of(", "));
      list.remove_prefix(code.size());
      check_code(code, comment);
      lines_.emplace(comment.file, target_line, false, code);
      if (alone) lines_.emplace(comment.file, target_line, true, code);
    }
  }

  void check_code(std::string_view code, Span comment) {
    if (std::ranges::find(kCodes, code) != kCodes.end()) return;
    Speller speller;
    for (const std::string_view known : kCodes) speller.add(known);
    report_warning(diagnostics_, "unknown-warning", comment,
                   fmt::format("there is no warning '{}'{}", code, speller.hint(code)));
  }

  void find_declarations() {
    for (const Definition& definition : model_.definitions) declarations_.push_back(definition.span);
    for (const Function& function : model_.functions) declarations_.push_back(function.span);
    for (const Param& param : model_.params) declarations_.push_back(param.span);
    for (const Observed& observed : model_.observed) declarations_.push_back(observed.span);
    for (const RatedChannel& channel : model_.rated_channels) declarations_.push_back(channel.span);
    std::ranges::sort(declarations_);
  }

  const Model& model_;
  Diagnostics& diagnostics_;
  std::vector<Span> declarations_;
  // A file, a line, whether it is the whole declaration that starts there, and a code.
  std::set<std::tuple<FileId, std::uint32_t, bool, std::string_view>> lines_;
};

}  // namespace

void silence_warnings(const Model& model, Diagnostics& diagnostics) {
  const Allowances allowances(model, diagnostics);
  std::set<std::pair<Span, std::string>> seen;
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::Warning &&
           (allowances.cover(diagnostic) || !seen.emplace(diagnostic.span, diagnostic.code).second);
  });
}

}  // namespace nupi
