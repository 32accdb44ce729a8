// The files that an editor has open, and the answers about them in the protocol's shapes.
#pragma once

#include <memory>

#include "editor/document.hpp"
#include "support/json.hpp"

namespace nupi::editor {

struct Cursor {
  std::string uri;
  std::uint64_t line = 0;
  std::uint64_t character = 0;
};

// A question about a file that is not open gets null.
class Workspace {
 public:
  explicit Workspace(std::filesystem::path library) : library_(std::move(library)) {}

  void set_text(const std::string& uri, std::string text, std::int64_t version);
  void close(const std::string& uri);
  // For when files may have changed on disk.
  void reload();
  // The PublishDiagnosticsParams of each file that may have changed since the last call.
  std::vector<Json> take_diagnostics();

  Json definition(const Cursor& cursor);
  Json hover(const Cursor& cursor);
  Json completion(const Cursor& cursor);
  Json symbols(const std::string& uri);

 private:
  struct Buffer {
    std::string text;
    std::int64_t version = 0;
    std::unique_ptr<Document> document;  // Null until it is needed again.
    bool published = false;
  };

  void invalidate(const std::string& uri);
  Document* document(const std::string& uri);
  [[nodiscard]] Json location(const Sources& sources, Span span) const;
  [[nodiscard]] Json to_json(const Diagnostic& diagnostic, const Sources& sources) const;

  std::filesystem::path library_;
  std::map<std::string, Buffer> buffers_;  // By URI.
  std::vector<std::string> closed_;        // Their diagnostics are yet to be withdrawn.
};

}  // namespace nupi::editor
