// Models, in .pi and in each dialect: load, warn, print, load again, compile, and run a little.
#include <set>

#include "analysis/show.hpp"
#include "dialects/dialects.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/targets.hpp"
#include "machine/machine.hpp"
#include "program/compile.hpp"
#include "support/files.hpp"

namespace nupi::fuzz {
namespace {

constexpr std::uintmax_t kLongestSeed = 4096;

Seeds files_in(std::initializer_list<std::string> folders, std::string_view extension = "") {
  std::set<std::string> texts;
  for (const std::string& folder : folders) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(NUPI_SOURCE_DIR "/" + folder)) {
      if (entry.is_regular_file() && entry.file_size() <= kLongestSeed &&
          entry.path().string().ends_with(extension))
        texts.insert(read_file(entry));
    }
  }
  return {texts.begin(), texts.end()};
}

void print_and_load_again(const Model& model, Notation notation) {
  const std::string text = show(model, notation);
  const auto again = load_checked({"shown.pi", text}, {.needs_main = false, .library = kLibrary});
  require(again != nullptr, "what is printed loads:\n" + text);
  // A dialect's queries become comments, which are then lost.
  if (model.queries.empty()) require(show(*again, notation) == text, "it prints the same again:\n" + text);
}

void run_a_little(const std::shared_ptr<const Model>& model) {
  if (may_compute_long(*model)) return;
  try {
    Machine machine(compile(model), 1, small_limits());
    if (model->main == kNone) return;
    machine.log = [](std::string_view) {};
    machine.start(model->main);
    machine.run({.steps = 30});
  } catch (const RunError& error) {
    render(error.diagnostic, model->sources);
  }
}

// A diagram is translated to .pi text, and any error in that text is the translator's fault.
void require_sound_translation(std::string_view text, Reader reader) {
  const std::set<std::string> codes{"duplicate-definition", "needs-brackets",      "repeated-binder",
                                    "undefined-call",       "unguarded-recursion", "wrong-arity"};
  if (text.find('=') != std::string_view::npos) return;  // It may have formulas of its own.
  for (const Diagnostic& found : load({"diagram", std::string(text)}, {.reader = reader}).diagnostics) {
    require(!codes.contains(found.code) && !found.message.starts_with("expected"),
            "a translation loads: " + found.message);
  }
}

bool read_model(std::string_view text, Reader reader) {
  // An import may name only the library's files.
  if (text.find("\"/") != std::string_view::npos || text.find("../") != std::string_view::npos) return false;
  const auto model =
      load_checked({std::string(kLibrary) + "/fuzzed", std::string(text)},
                   {.needs_main = false, .library = kLibrary, .all_warnings = true, .reader = reader});
  if (model == nullptr) return false;
  print_and_load_again(*model, text.size() % 2 == 0 ? Notation::Text : Notation::Unicode);
  if (text.size() % 4 == 0) show(*model, Notation::Latex);
  run_a_little(model);
  return true;
}

}  // namespace

bool read_pi(std::string_view text) { return read_model(text, nullptr); }

Seeds pi_seeds() {
  return files_in(
      {"tests/cases", "tests/analysis", "tests/scenarios", "specs/barrier", "specs/examples", "specs/lib"},
      ".pi");
}

bool read_dialect(std::string_view dialect, std::string_view text) {
  const Reader reader = find_dialect(dialect)->read;
  if (read_model(text, reader)) return true;
  if (dialect == "plantuml" || dialect == "mermaid") require_sound_translation(text, reader);
  return false;
}

Seeds dialect_seeds(std::string_view dialect) {
  return files_in({"tests/fuzz/seeds/" + std::string(dialect)});
}

}  // namespace nupi::fuzz
