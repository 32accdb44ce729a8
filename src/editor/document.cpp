#include "editor/document.hpp"

#include <algorithm>
#include <set>

#include "analysis/builtins.hpp"
#include "analysis/imports.hpp"
#include "analysis/report.hpp"
#include "editor/blocks.hpp"
#include "editor/keywords.hpp"
#include "syntax/tokens.hpp"
#include "syntax/unicode.hpp"

namespace nupi::editor {
namespace {

constexpr std::size_t kMostLinesShown = 20;

std::string first_lines(std::string_view text) {
  std::size_t end = 0;
  for (std::size_t i = 0; i < kMostLinesShown && end != std::string_view::npos; ++i)
    end = text.find('\n', end + 1);
  return std::string(text.substr(0, end)) + (end == std::string_view::npos ? "" : "\n  ...");
}

}  // namespace

Document::Document(const Input& input, const LoadOptions& options)
    : loaded_(load(input, options)), library_(options.library) {}

const std::vector<Entry>& Document::entries(FileId file) {
  if (!outlines_.contains(file)) outlines_[file] = outline(sources(), file);
  return outlines_[file];
}

Diagnostics Document::diagnostics() {
  Diagnostics shown;
  std::set<FileId> faulty;
  for (Diagnostic diagnostic : loaded_.diagnostics) {
    const FileId file = diagnostic.span.file;
    if (file == kNoFile) {
      diagnostic.span = {kFile};
    } else if (file != kFile) {
      if (diagnostic.severity != Severity::Error || !faulty.insert(file).second) continue;
      diagnostic.notes = {{diagnostic.message, diagnostic.span}};
      diagnostic.message = fmt::format("{}: {}", sources().place(diagnostic.span), diagnostic.message);
      diagnostic.span = import_of(file);
    }
    shown.push_back(std::move(diagnostic));
  }
  return shown;
}

FileId Document::imported(const Entry& import) const {
  for (const auto& folder : {std::filesystem::path(sources().path(kFile)).parent_path(), library_}) {
    const auto wanted = identity_of(folder / import.name);
    for (FileId file = 0; file < sources().size(); ++file) {
      if (identity_of(sources().path(file)) == wanted) return file;
    }
  }
  return kNoFile;
}

// Files are numbered as they are opened, depth first.
Span Document::import_of(FileId file) {
  Span span{kFile};
  FileId nearest = kFile;
  for (const Entry& entry : entries()) {
    const FileId target = entry.kind == Kind::Import ? imported(entry) : kNoFile;
    if (target <= nearest || target > file) continue;
    nearest = target;
    span = entry.name_span;
  }
  return span;
}

Span Document::word_at(std::uint32_t offset) const {
  const std::string_view text = sources().text(kFile);
  std::uint32_t begin =
      offset == 0 ? 0 : static_cast<std::uint32_t>(text.find_last_of(" \r\n", offset - 1) + 1);
  while (begin <= offset && begin < text.size()) {
    const std::string_view rest = text.substr(begin);
    const bool greek = rest.starts_with("ν") || rest.starts_with("τ");
    const std::uint32_t size = greek ? 0 : parser::word_size(rest);
    if (size > 0 && begin + size >= offset) return {kFile, begin, begin + size};
    begin += size > 0 ? size : static_cast<std::uint32_t>(first_character(rest).size);
  }
  return {};
}

const Entry* Document::entry_at(Span span) {
  const std::vector<Entry>& list = entries(span.file);
  const auto after =
      std::ranges::upper_bound(list, span.begin, {}, [](const Entry& entry) { return entry.whole.begin; });
  return after == list.begin() ? nullptr : &*(after - 1);
}

// A file comes before those that it imports, so an override is found before what it replaces.
const Entry* Document::find_entry(std::string_view name, std::optional<Kind> kind) {
  for (FileId file = 0; file < sources().size(); ++file) {
    for (const Entry& entry : entries(file)) {
      if (entry.name == name && (kind ? entry.kind == kind : is_usable(entry.kind))) return &entry;
    }
  }
  return nullptr;
}

std::optional<Meaning> Document::meaning(std::uint32_t offset) {
  const Span here{kFile, offset, offset};
  if (const Entry* entry = entry_at(here); entry != nullptr && covers(entry->name_span, here)) {
    if (entry->kind != Kind::Import) return of_entry(entry->name_span, entry);
    const FileId file = imported(*entry);
    if (file == kNoFile) return std::nullopt;
    return Meaning{entry->name_span, {file}, "", sources().path(file)};
  }
  const Span word = word_at(offset);
  if (word.file == kNoFile) return std::nullopt;
  const Model& model = loaded_.model;
  const std::string name = composed(sources().text(word));
  const Symbol symbol = model.terms.symbols.find(name);
  if (symbol == kNone) return std::nullopt;
  if (auto part = block_meaning(model, word, symbol)) return part;
  // By place, since the call of a state goes by a longer name.
  for (const Process& call : model.terms.processes) {
    if (call.kind != ProcessKind::Call || call.span.file != kFile || call.span.begin != word.begin) continue;
    const Entry* callee = entry_at(model.definitions[call.target].span);
    if (callee != nullptr && is_usable(callee->kind) && callee->name == name) return of_entry(word, callee);
  }
  for (const Binder& binder : model.terms.binders) {
    if (binder.name == symbol && binder.span == word) return of_variable(word, word);
  }
  // An operand is made before what holds it, so the innermost comes first.
  for (const Expr& expr : model.terms.exprs) {
    // A test's own words stay unresolved, beside the copies that its harness uses.
    if (expr.name == symbol && expr.kind != ExprKind::Identifier && covers(expr.span, word))
      return of_expression(word, expr);
  }
  return of_entry(word, find_entry(name, std::nullopt));
}

std::optional<Meaning> Document::of_expression(Span word, const Expr& expr) {
  const Model& model = loaded_.model;
  const std::string& name = model.terms.symbols[expr.name];
  switch (expr.kind) {
    case ExprKind::Text: return std::nullopt;
    case ExprKind::Variable:
      return of_variable(word, written_binder(model, model.terms.binders[expr.target], word));
    case ExprKind::Public: return of_public_name(word, expr.name);
    case ExprKind::Param: return of_entry(word, entry_at(model.params[expr.target].span));
    case ExprKind::FunctionCall: return of_entry(word, entry_at(model.functions[expr.target].span));
    case ExprKind::BuiltinCall: return Meaning{word, {}, name, "A built-in function."};
    case ExprKind::At:
    case ExprKind::Entered:
      if (expr.target == kNone) return std::nullopt;
      return of_entry(word, entry_at(model.definitions[expr.target].span));
    default: return of_entry(word, find_entry(name, std::nullopt));
  }
}

std::optional<Meaning> Document::of_entry(Span word, const Entry* entry) const {
  if (entry == nullptr) return std::nullopt;
  std::string_view code = sources().text(entry->whole);
  if (code.ends_with(',')) code.remove_suffix(1);
  return Meaning{word, entry->name_span, first_lines(code), comment_above(sources(), *entry)};
}

Meaning Document::of_variable(Span word, Span binder) {
  const Terms& terms = loaded_.model.terms;
  const auto binds = [&](const Process& process) {
    return std::ranges::any_of(terms.ids(process.binders),
                               [&](BinderId id) { return terms.binders[id].span == binder; });
  };
  const auto owner = std::ranges::find_if(terms.processes, binds);
  const ProcessKind kind = owner == terms.processes.end() ? ProcessKind::Nil : owner->kind;
  const std::string_view what = kind == ProcessKind::New     ? "A private name"
                                : kind == ProcessKind::Input ? "A received value"
                                                             : "A variable";
  const Entry* entry = entry_at(binder);
  return {
      word, binder, std::string(sources().text(word)),
      fmt::format("{} of {}, bound on line {}.", what,
                  entry == nullptr ? "" : entry->name + entry->parameters, sources().position(binder).line)};
}

// One that nothing declares leads to its first use.
Meaning Document::of_public_name(Span word, Symbol name) {
  const Model& model = loaded_.model;
  const std::string& text = model.terms.symbols[name];
  if (const auto declared = of_entry(word, find_entry(text, Kind::Channel))) return *declared;
  if (name == model.print)
    return {word, {}, text, "The environment takes and logs every output on this name."};
  Span first = word;
  std::size_t uses = 0;
  for (const Expr& expr : model.terms.exprs) {
    if (expr.kind != ExprKind::Public || expr.name != name || composed(sources().text(expr.span)) != text)
      continue;
    first = std::min(first, expr.span);
    ++uses;
  }
  return {word, first, text, fmt::format("A public name, used {}.", counted(uses, "time"))};
}

std::map<std::string, Completion> Document::completions(std::uint32_t offset) {
  const Terms& terms = loaded_.model.terms;
  std::map<std::string, Completion> found;  // The first meaning of a word stays.
  const Span typed = word_at(offset);
  const Entry* around = entry_at({kFile, offset, offset});
  if (around != nullptr) {
    for (const Binder& binder : terms.binders) {
      if (binder.name == kNone || binder.span == typed ||
          !covers({kFile, around->whole.begin, offset}, binder.span))
        continue;
      found.try_emplace(terms.symbols[binder.name], Completion{Kind::Variable, "variable"});
    }
  }
  for (FileId file = 0; file < sources().size(); ++file) {
    for (const Entry& entry : entries(file)) {
      if (!is_usable(entry.kind) || (entry.kind == Kind::State && file != kFile)) continue;
      found.try_emplace(entry.name, Completion{entry.kind, entry.name + entry.parameters});
    }
  }
  found.try_emplace("print", Completion{Kind::Channel, "public name"});
  for (const Expr& expr : terms.exprs) {
    if (expr.kind != ExprKind::Public || expr.span == typed) continue;
    found.try_emplace(terms.symbols[expr.name], Completion{Kind::Channel, "public name"});
  }
  for (std::string& word : keywords(around == nullptr ? Kind::Import : around->kind))
    found.try_emplace(std::move(word));
  for (const BuiltinSignature& builtin : kBuiltins)
    found.try_emplace(std::string(builtin.name), Completion{Kind::Function, "built-in"});
  // The helper names that a block expands to start with `_`, and not all of `keywords` are words.
  std::erase_if(found, [](const auto& item) {
    const auto& [word, completion] = item;
    return (word.starts_with('_') && completion.kind == Kind::Variable) ||
           parser::word_size(word) != word.size();
  });
  return found;
}

}  // namespace nupi::editor
