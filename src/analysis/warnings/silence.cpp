#include <algorithm>
#include <array>
#include <map>
#include <optional>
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
    return covers(lines_, warning) || covers(wholes_, warning);
  }

 private:
  // From a code, a file and the start of a stretch of text, to its end. Those of one code do not overlap.
  using Stretches = std::map<std::tuple<std::string_view, FileId, std::uint32_t>, std::uint32_t>;

  static bool covers(const Stretches& stretches, const Diagnostic& warning) {
    const auto after = stretches.upper_bound({warning.code, warning.span.file, warning.span.begin});
    if (after == stretches.begin()) return false;
    const auto& [start, end] = *std::prev(after);
    return std::get<0>(start) == warning.code && std::get<1>(start) == warning.span.file &&
           warning.span.begin < end;
  }

  static std::size_t line_end(std::string_view text, std::size_t from) {
    return std::min(text.find_first_of("\r\n", from), text.size());
  }

  // The comment's own line, or if it stands alone there, the next line of code.
  [[nodiscard]] Span line_covered_by(Span comment) const {
    const std::string_view text = model_.sources.text(comment.file);
    std::size_t begin = text.find_first_not_of(kSpace, text.find_last_of("\r\n", comment.begin) + 1);
    while (text.substr(begin).starts_with("//")) {
      begin = std::min(text.find_first_not_of(kSpace, line_end(text, begin)), text.size());
    }
    return {comment.file, static_cast<std::uint32_t>(begin),
            static_cast<std::uint32_t>(line_end(text, begin))};
  }

  // Where the declaration that starts on this line ends, if one does.
  std::optional<std::uint32_t> declaration_end(Span line) {
    if (declarations_.empty()) find_declarations();
    const auto first = std::ranges::lower_bound(declarations_, Span{line.file, line.begin});
    const auto next = std::ranges::lower_bound(declarations_, Span{line.file, line.end});
    if (first == next) return std::nullopt;
    return next != declarations_.end() && next->file == line.file ? next->begin : UINT32_MAX;
  }

  void read(Span comment) {
    const Span line = line_covered_by(comment);
    const auto whole = line.begin > comment.begin ? declaration_end(line) : std::nullopt;
    std::string_view list = model_.sources.text(comment).substr(kMarker.size());
    list = list.substr(0, list.find(')'));
    while (list.find_first_not_of(", ") != std::string_view::npos) {
      list.remove_prefix(list.find_first_not_of(", "));
      const std::string_view code = list.substr(0, list.find_first_of(", "));
      list.remove_prefix(code.size());
      check_code(code, comment);
      (whole ? wholes_ : lines_)[{code, line.file, line.begin}] = whole.value_or(line.end);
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
  Stretches lines_;
  Stretches wholes_;  // Whole declarations.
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
