#include "analysis/link.hpp"

#include <map>
#include <type_traits>

#include "analysis/report.hpp"

namespace nupi {
namespace {

// Nothing for a param, or for a declaration that did not parse.
template <class Declaration>
std::optional<std::uint32_t> arity_of(const Declaration& declaration) {
  if constexpr (!std::is_same_v<Declaration, Param>) {
    if (declaration.body != kNone) return declaration.parameters.size;
  }
  return std::nullopt;
}

class Linker {
 public:
  Linker(const std::vector<ParsedFile>& files, Model& model, Diagnostics& diagnostics)
      : files_(files), model_(model), symbols_(model.terms.symbols), diagnostics_(diagnostics) {
    for (std::size_t i = 0; i < files.size(); ++i) index_of_[files[i].id] = i;
  }

  void run() {
    model_.definitions = merge(&Declarations::definitions, "def");
    model_.functions = merge(&Declarations::functions, "fun");
    model_.params = merge(&Declarations::params, "param");
    merge_observed();
    merge_rates();
  }

 private:
  template <class Declaration>
  std::vector<Declaration> merge(std::vector<Declaration> Declarations::* kind, std::string_view keyword) {
    std::vector<Declaration> merged;
    std::vector<Declaration> overrides;
    std::vector<std::uint32_t> index(symbols_.size(), kNone);
    for (const ParsedFile& file : files_) {
      for (const Declaration& declaration : file.declarations.*kind) {
        if (declaration.overrides) {
          overrides.push_back(declaration);
        } else if (index[declaration.name] != kNone) {
          report_duplicate(declaration.name, declaration.span, merged[index[declaration.name]].span, keyword);
        } else {
          index[declaration.name] = static_cast<std::uint32_t>(merged.size());
          merged.push_back(declaration);
        }
      }
    }
    apply_overrides(overrides, index, keyword, merged);
    return merged;
  }

  // A file comes after those that it imports, so only the last override of a name can beat all the others.
  template <class Declaration>
  void apply_overrides(const std::vector<Declaration>& overrides, const std::vector<std::uint32_t>& index,
                       std::string_view keyword, std::vector<Declaration>& merged) {
    if (overrides.empty()) return;
    const std::vector<std::uint32_t> last = index_by_name(overrides, symbols_);
    Speller speller = speller_of(merged, symbols_);
    for (const Declaration& replacement : overrides) {
      const Declaration& winner = overrides[last[replacement.name]];
      const std::string& name = symbols_[replacement.name];
      if (index[replacement.name] == kNone) {
        report_error(diagnostics_, "override-nothing", replacement.span,
                     fmt::format("there is no '{} {}' to override{}", keyword, name, speller.hint(name)));
        if (&replacement == &winner) merged.push_back(replacement);  // Spares its users a second error.
        continue;
      }
      Declaration& original = merged[index[replacement.name]];
      const bool fits = check_override(replacement, original);
      if (&replacement == &winner) {
        if (fits) original = replacement;
      } else if (!outranks(winner.span.file, replacement.span.file)) {
        report_error(diagnostics_, "override-conflict", winner.span,
                     fmt::format("'{}' is overridden twice, and neither override imports the other", name))
            .notes.push_back({"the other override is here", replacement.span});
      }
    }
  }

  template <class Declaration>
  bool check_override(const Declaration& replacement, const Declaration& original) {
    const std::string& name = symbols_[replacement.name];
    const auto arity = arity_of(replacement);
    const auto original_arity = arity_of(original);
    if (imports(original.span.file, replacement.span.file)) {
      report_error(diagnostics_, "override-nothing", replacement.span,
                   fmt::format("an imported file cannot override the '{}' of a file that imports it", name));
    } else if (arity && original_arity && arity != original_arity) {
      report_error(diagnostics_, "override-arity", replacement.span,
                   fmt::format("this override has {}, but '{}' has {}", counted(*arity, "parameter"), name,
                               *original_arity));
    } else {
      return true;
    }
    diagnostics_.back().notes.push_back({fmt::format("'{}' is declared here", name), original.span});
    return false;
  }

  void report_duplicate(Symbol name, Span span, Span first, std::string_view keyword) {
    const std::string advice =
        span.file == first.file ? "" : fmt::format("; write 'override {}' to replace it", keyword);
    report_error(diagnostics_, "duplicate-definition", span,
                 fmt::format("'{}' is already defined{}", symbols_[name], advice))
        .notes.push_back({"it is first defined here", first});
  }

  bool outranks(FileId file, FileId other) {
    return (files_[index_of_[file]].added && !files_[index_of_[other]].added) || imports(file, other);
  }

  // Directly or not.
  bool imports(FileId file, FileId other) {
    const std::size_t from = index_of_[file];
    std::vector<bool>& reached = imported_by_[from];
    if (reached.empty()) {
      reached.resize(files_.size());
      for (std::size_t i = from + 1; i-- > 0;) {
        if (i != from && !reached[i]) continue;
        for (const std::size_t imported : files_[i].imports) reached[imported] = true;
      }
    }
    return reached[index_of_[other]];
  }

  void merge_observed() {
    std::vector<bool> seen(symbols_.size());
    seen[model_.print] = true;
    for (const ParsedFile& file : files_) {
      for (const Observed& observed : file.declarations.observed) {
        if (!seen[observed.name]) model_.observed.push_back(observed);
        seen[observed.name] = true;
      }
    }
  }

  void merge_rates() {
    std::map<Symbol, Span> seen;
    for (const ParsedFile& file : files_) {
      for (const RatedChannel& channel : file.declarations.rated_channels) {
        if (const auto [first, is_new] = seen.emplace(channel.name, channel.span); is_new) {
          model_.rated_channels.push_back(channel);
        } else {
          report_error(diagnostics_, "duplicate-rate", channel.span,
                       fmt::format("'{}' already has a rate", symbols_[channel.name]))
              .notes.push_back({"it is first given here", first->second});
        }
      }
    }
  }

  const std::vector<ParsedFile>& files_;
  Model& model_;
  const Symbols& symbols_;
  Diagnostics& diagnostics_;
  std::map<FileId, std::size_t> index_of_;
  std::map<std::size_t, std::vector<bool>> imported_by_;
};

}  // namespace

void link(const std::vector<ParsedFile>& files, Model& model, Diagnostics& diagnostics) {
  Linker(files, model, diagnostics).run();
}

}  // namespace nupi
