// Reads and parses the files of a model, following imports.
#pragma once

#include <optional>
#include <vector>

#include "analysis/load.hpp"

namespace nupi {

struct ParsedFile {
  FileId id = kNoFile;
  Declarations declarations;
  std::vector<std::size_t> imports;  // Indexes of earlier ParsedFiles.
  bool added = false;                // It is in the model only through `LoadOptions::with`.
};

// The same for every spelling of one file's path.
std::filesystem::path identity_of(const std::filesystem::path& path);

// Each file comes once, after those that it imports. Returns nothing if one could not be read.
std::optional<std::vector<ParsedFile>> parse_files(const Input& input, const LoadOptions& options,
                                                   Model& model, Diagnostics& diagnostics);

}  // namespace nupi
