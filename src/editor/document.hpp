// One open file, loaded as `check` loads it, and what an editor may ask about a place in it. The answers
// hold as far as they can while the file has errors, as it mostly does during typing.
#pragma once

#include <map>
#include <optional>

#include "analysis/load.hpp"
#include "editor/meaning.hpp"
#include "editor/outline.hpp"

namespace nupi::editor {

struct Completion {
  Kind kind = Kind::Keyword;
  std::string detail;
};

class Document {
 public:
  static constexpr FileId kFile = 0;

  Document(const Input& input, const LoadOptions& options);

  [[nodiscard]] const Sources& sources() const { return loaded_.model.sources; }
  // All lie in this file. The first error of an imported file stands at the import that leads there.
  Diagnostics diagnostics();
  const std::vector<Entry>& entries(FileId file = kFile);
  std::optional<Meaning> meaning(std::uint32_t offset);
  std::map<std::string, Completion> completions(std::uint32_t offset);

 private:
  [[nodiscard]] Span word_at(std::uint32_t offset) const;
  [[nodiscard]] FileId imported(const Entry& import) const;
  Span import_of(FileId file);
  // The last one that starts no later.
  const Entry* entry_at(Span span);
  const Entry* find_entry(std::string_view name, std::optional<Kind> kind);

  std::optional<Meaning> of_expression(Span word, const Expr& expr);
  std::optional<Meaning> of_entry(Span word, const Entry* entry) const;
  Meaning of_variable(Span word, Span binder);
  Meaning of_public_name(Span word, Symbol name);

  Loaded loaded_;
  std::filesystem::path library_;
  std::map<FileId, std::vector<Entry>> outlines_;
};

}  // namespace nupi::editor
