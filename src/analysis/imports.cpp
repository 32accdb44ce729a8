#include "analysis/imports.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/report.hpp"
#include "support/files.hpp"
#include "syntax/parse.hpp"

namespace nupi {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kStillOpen = SIZE_MAX;

// Without its `..`, unless a link makes that another file.
fs::path tidied(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return identity_of(normal) == identity_of(path) ? normal : path;
}

class Importer {
 public:
  Importer(const LoadOptions& options, Model& model, Diagnostics& diagnostics)
      : options_(options), model_(model), diagnostics_(diagnostics) {}

  std::optional<std::vector<ParsedFile>> run(const Input& input) {
    add(input);
    const std::size_t own_files = files_.size();
    for (const Input& with : options_.with) add(with);
    for (std::size_t i = own_files; i < files_.size(); ++i) files_[i].added = true;
    if (!complete_) return std::nullopt;
    return std::move(files_);
  }

 private:
  struct OpenFile {
    fs::path identity;
    ParsedFile file;
    std::size_t next_import = 0;
  };

  [[nodiscard]] bool is_present(const fs::path& path) const {
    std::error_code error;
    return fs::status(path, error).type() != fs::file_type::not_found ||
           options_.unsaved.contains(identity_of(path));
  }

  [[nodiscard]] std::string text_of(const Input& input) const {
    if (input.text) return *input.text;
    const auto buffer = options_.unsaved.find(identity_of(input.path));
    return buffer == options_.unsaved.end() ? read_file(input.path) : std::string(buffer->second);
  }

  void add(const Input& input) {
    if (!index_.contains(identity_of(input.path))) open(input, {});
    while (!open_.empty()) {
      OpenFile& top = open_.back();
      if (top.next_import < top.file.declarations.imports.size()) {
        follow(top.file.declarations.imports[top.next_import++]);
      } else {
        close();
      }
    }
  }

  void open(const Input& input, Span wanted_at) {
    try {
      const FileId id = model_.sources.add(input.path, text_of(input));
      open_.push_back({identity_of(input.path), {id, parse(id)}});
      index_[open_.back().identity] = kStillOpen;
    } catch (const FileError& error) {
      report_error(diagnostics_, "unreadable-file", wanted_at, error.what());
      complete_ = false;
    }
  }

  Declarations parse(FileId id) {
    const bool is_main = id == 0 && complete_;
    if (is_main && options_.reader != nullptr)
      return options_.reader(model_.sources, id, model_.terms, diagnostics_);
    Declarations declarations = parse_file(model_.sources, id, model_.terms, diagnostics_);
    if (is_main && !diagnostics_.empty() && !options_.syntax_advice.empty()) {
      diagnostics_.front().notes.push_back({options_.syntax_advice});
    }
    return declarations;
  }

  void close() {
    const std::size_t index = files_.size();
    index_[open_.back().identity] = index;
    files_.push_back(std::move(open_.back().file));
    open_.pop_back();
    if (!open_.empty()) open_.back().file.imports.push_back(index);
  }

  void follow(const Import& import) {
    const fs::path beside = fs::path(model_.sources.path(import.span.file)).parent_path() / import.path;
    const bool from_library = !is_present(beside) && !options_.library.empty();
    const fs::path path = from_library ? options_.library / import.path : beside;
    if (!is_present(path)) {
      report_missing(import);
    } else if (const auto known = index_.find(identity_of(path)); known == index_.end()) {
      open({tidied(path).string()}, import.span);
    } else if (known->second == kStillOpen) {
      report_cycle(import, known->first);
    } else {
      open_.back().file.imports.push_back(known->second);
    }
  }

  void report_missing(const Import& import) {
    complete_ = false;
    report_error(diagnostics_, "missing-import", import.span,
                 fmt::format("cannot find \"{}\" beside this file or in the library{}", import.path,
                             library_hint(import.path)));
  }

  // The usual slip is to leave out the folder of a library file.
  [[nodiscard]] std::string library_hint(const fs::path& wanted) const {
    std::vector<std::string> matches;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(options_.library, error), end; !error && entry != end;
         entry.increment(error)) {
      if (entry->path().extension() != ".pi" || entry->path().stem() != wanted.stem()) continue;
      matches.push_back(entry->path().lexically_relative(options_.library).string());
    }
    return matches.empty() ? "" : fmt::format("; did you mean \"{}\"?", std::ranges::min(matches));
  }

  void report_cycle(const Import& import, const fs::path& identity) {
    std::vector<std::string> paths;
    for (auto file = std::ranges::find(open_, identity, &OpenFile::identity); file != open_.end(); ++file) {
      paths.push_back(model_.sources.path(file->file.id));
    }
    report_error(diagnostics_, "import-cycle", import.span, "the imports form a cycle: " + cycle_text(paths));
  }

  const LoadOptions& options_;
  Model& model_;
  Diagnostics& diagnostics_;
  std::vector<OpenFile> open_;  // Each is imported by the one before.
  std::vector<ParsedFile> files_;
  std::map<fs::path, std::size_t> index_;  // Into `files_`, by identity.
  bool complete_ = true;
};

}  // namespace

fs::path identity_of(const fs::path& path) {
  std::error_code error;
  const fs::path canonical = fs::weakly_canonical(path, error);
  return error ? path : canonical;
}

std::optional<std::vector<ParsedFile>> parse_files(const Input& input, const LoadOptions& options,
                                                   Model& model, Diagnostics& diagnostics) {
  return Importer(options, model, diagnostics).run(input);
}

}  // namespace nupi
