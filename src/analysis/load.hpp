// From files to a checked model.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model.hpp"
#include "syntax/diagnostic.hpp"

namespace nupi {

// A file to read, or text that stands in for it: standard input, an editor's buffer, a test's model.
struct Input {
  std::string path;
  std::optional<std::string> text;
};

// Reads a file in some notation. Like `parse_file`, it returns terms whose names are not yet resolved, with
// their spans in that file. Every name must be legal in .pi.
using Reader = Declarations (*)(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics);

struct LoadOptions {
  std::vector<std::string> settings;  // NAME=VALUE, for params.
  std::vector<Input> with;            // Files whose declarations are added, in order.
  std::optional<std::string> main;    // Where a run starts, if not at Main.
  bool needs_main = true;
  std::filesystem::path library;      // Where an import is sought when it is not beside the importing file.
  std::vector<std::string> formulas;  // Such as those of --ctl, for Model::extra_properties.
  std::vector<std::string> measures;  // Such as a stop condition, for Model::extra_measures.
  bool all_warnings = false;  // Also those that follow names through the whole model, which take longer.
  Reader reader = nullptr;    // For the main file, if that is in a dialect. All other files are .pi.
  std::string dialect;        // That reader's name, for traces.
  std::string syntax_advice;  // A note for the first syntax error of a main file that was read as .pi.
  // An editor's buffers, by `identity_of` their paths. An import reads these in place of the files.
  std::map<std::filesystem::path, std::string_view> unsaved;
};

// If the diagnostics hold an error, only the model's sources may be used.
struct Loaded {
  Model model;
  Diagnostics diagnostics;
};

Loaded load(const Input& input, const LoadOptions& options = {});

}  // namespace nupi
