#include "editor/workspace.hpp"

#include <fmt/core.h>

#include <array>
#include <span>

#include "analysis/imports.hpp"
#include "editor/locations.hpp"

namespace nupi::editor {
namespace {

// The protocol's SymbolKind and CompletionItemKind, in the order of Kind.
constexpr std::array kSymbolKinds{2, 5, 12, 14, 24, 7, 7, 8, 23, 6, 4, 17, 13, 20};
constexpr std::array kCompletionKinds{9, 7, 3, 21, 23, 10, 10, 5, 22, 2, 9, 1, 6, 14};

std::uint32_t offset_in(const Document& document, const Cursor& cursor) {
  return offset_of(document.sources(), Document::kFile, cursor.line, cursor.character);
}

// What the user wrote stays text: no run of backticks in the code ends its block, and the remark has no
// markup.
std::string markdown(const Meaning& meaning) {
  std::string fence = "```";
  while (meaning.code.find(fence) != std::string::npos) fence += fence;
  std::string text = meaning.code.empty() ? "" : fmt::format("{0}pi\n{1}\n{0}\n", fence, meaning.code);
  for (const char letter : meaning.remark) {
    if (std::string_view("\\`*_[]<>#|~&").find(letter) != std::string_view::npos) text += '\\';
    text += letter;
  }
  return text;
}

// The DocumentSymbol of the first entry. The others are its states.
Json symbol_of(const Sources& sources, std::span<const Entry> family) {
  const Entry& entry = family.front();
  Json children = Json::array();
  for (const Entry& state : family.subspan(1)) children.push(symbol_of(sources, {&state, 1}));
  return Json()
      .set("name", entry.kind == Kind::Test ? std::string(sources.text(entry.name_span)) : entry.name)
      .set("detail", entry.parameters)
      .set("kind", kSymbolKinds.at(static_cast<std::size_t>(entry.kind)))
      .set("range", range_of(sources, {entry.whole.file, entry.whole.begin, family.back().whole.end}))
      .set("selectionRange", range_of(sources, entry.name_span))
      .set("children", std::move(children));
}

}  // namespace

void Workspace::set_text(const std::string& uri, std::string text, std::int64_t version) {
  buffers_[uri] = {std::move(text), version};
  invalidate(uri);
}

void Workspace::close(const std::string& uri) {
  buffers_.erase(uri);
  closed_.push_back(uri);
  invalidate(uri);
}

void Workspace::reload() {
  for (auto& [uri, buffer] : buffers_) buffer = {std::move(buffer.text), buffer.version};
}

// A file with an error may be one whose import was missing until now.
void Workspace::invalidate(const std::string& uri) {
  const std::filesystem::path changed = identity_of(path_of(uri));
  for (auto& [other, buffer] : buffers_) {
    if (!buffer.document) continue;
    const Sources& sources = buffer.document->sources();
    bool stale = has_errors(buffer.document->diagnostics());
    for (FileId file = 0; !stale && file < sources.size(); ++file)
      stale = identity_of(sources.path(file)) == changed;
    if (stale) buffer = {std::move(buffer.text), buffer.version};
  }
}

Document* Workspace::document(const std::string& uri) {
  const auto found = buffers_.find(uri);
  if (found == buffers_.end()) return nullptr;
  Buffer& buffer = found->second;
  if (!buffer.document) {
    LoadOptions options{.needs_main = false, .library = library_, .all_warnings = true};
    for (const auto& [other, open] : buffers_) options.unsaved[identity_of(path_of(other))] = open.text;
    buffer.document = std::make_unique<Document>(Input{path_of(uri), buffer.text}, options);
  }
  return buffer.document.get();
}

// An open file keeps the URI that the editor gave it.
Json Workspace::location(const Sources& sources, Span span) const {
  std::string uri = uri_of(sources.path(span.file));
  const std::filesystem::path identity = identity_of(sources.path(span.file));
  for (const auto& [open, buffer] : buffers_) {
    if (identity_of(path_of(open)) == identity) uri = open;
  }
  return Json().set("uri", uri).set("range", range_of(sources, span));
}

Json Workspace::to_json(const Diagnostic& diagnostic, const Sources& sources) const {
  std::string message = diagnostic.message;
  Json related = Json::array();
  for (const Note& note : diagnostic.notes) {
    if (note.span.file == kNoFile) {
      message += '\n' + note.message;
    } else {
      related.push(Json().set("location", location(sources, note.span)).set("message", note.message));
    }
  }
  return Json()
      .set("range", range_of(sources, diagnostic.span))
      .set("severity", diagnostic.severity == Severity::Error ? 1 : 2)
      .set("code", diagnostic.code)
      .set("source", "nupi")
      .set("message", message)
      .set("relatedInformation", std::move(related));
}

std::vector<Json> Workspace::take_diagnostics() {
  std::vector<Json> all;
  for (const std::string& uri : std::exchange(closed_, {}))
    all.push_back(Json().set("uri", uri).set("diagnostics", Json::array()));
  for (auto& [uri, buffer] : buffers_) {
    if (std::exchange(buffer.published, true)) continue;
    Document& loaded = *document(uri);
    Json list = Json::array();
    for (const Diagnostic& diagnostic : loaded.diagnostics())
      list.push(to_json(diagnostic, loaded.sources()));
    all.push_back(Json().set("uri", uri).set("version", buffer.version).set("diagnostics", std::move(list)));
  }
  return all;
}

Json Workspace::definition(const Cursor& cursor) {
  Document* loaded = document(cursor.uri);
  const auto meaning = loaded == nullptr ? std::nullopt : loaded->meaning(offset_in(*loaded, cursor));
  return meaning && meaning->declared.file != kNoFile ? location(loaded->sources(), meaning->declared)
                                                      : Json();
}

Json Workspace::hover(const Cursor& cursor) {
  Document* loaded = document(cursor.uri);
  const auto meaning = loaded == nullptr ? std::nullopt : loaded->meaning(offset_in(*loaded, cursor));
  if (!meaning) return {};
  return Json()
      .set("contents", Json().set("kind", "markdown").set("value", markdown(*meaning)))
      .set("range", range_of(loaded->sources(), meaning->name));
}

Json Workspace::completion(const Cursor& cursor) {
  Document* loaded = document(cursor.uri);
  if (loaded == nullptr) return {};
  Json items = Json::array();
  for (const auto& [word, completion] : loaded->completions(offset_in(*loaded, cursor))) {
    items.push(Json()
                   .set("label", word)
                   .set("kind", kCompletionKinds.at(static_cast<std::size_t>(completion.kind)))
                   .set("detail", completion.detail));
  }
  return items;
}

Json Workspace::symbols(const std::string& uri) {
  Document* loaded = document(uri);
  if (loaded == nullptr) return {};
  Json list = Json::array();
  for (std::span rest(loaded->entries()); !rest.empty();) {
    std::size_t size = 1;
    while (size < rest.size() && rest[size].kind == Kind::State) ++size;
    if (rest.front().kind != Kind::Import) list.push(symbol_of(loaded->sources(), rest.first(size)));
    rest = rest.subspan(size);
  }
  return list;
}

}  // namespace nupi::editor
