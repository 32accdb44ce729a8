#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"
#include "console.hpp"
#include "model_flags.hpp"
#include "support/files.hpp"

namespace nupi::cli {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> bundled_files(const fs::path& library) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(library)) {
    if (entry.is_regular_file()) files.push_back(entry.path().lexically_relative(library));
  }
  std::ranges::sort(files);
  return files;
}

// Every bundled file opens with a comment, in its own notation, whose first line holds a whole sentence.
// The next one starts with a capital, unlike what follows "eq.".
std::string opening_sentence(const std::string& text) {
  const std::size_t start = text.find(' ') + 1;
  std::string line = text.substr(start, text.find('\n', start) - start);
  for (std::size_t stop = line.find(". "); stop != std::string::npos; stop = line.find(". ", stop + 1)) {
    if (stop + 2 < line.size() && line[stop + 2] >= 'A' && line[stop + 2] <= 'Z')
      return line.substr(0, stop + 1);
  }
  return line;
}

}  // namespace

ExitStatus examples_command(CommandLine& line) {
  std::optional<std::string> folder;
  line.text({"--copy", "DIR", "Copy them all into this folder; a file that is there already is kept"},
            folder);
  line.parse({"nupi examples", "nupi examples --copy specs"});

  const fs::path library = bundled_library();
  for (const fs::path& file : bundled_files(library)) {
    const std::string text = read_file(library / file);
    if (!folder) {
      write_out(fmt::format("{:<40}{}\n", file.string(), opening_sentence(text)));
    } else if (const fs::path target = *folder / file; !fs::exists(target)) {
      make_folder(target.parent_path());
      write_file(target, text);
    } else if (read_file(target) != text) {
      write_err(fmt::format("kept your {}, which differs from the bundled one\n", target.string()));
    }
  }
  if (folder) write_err(fmt::format("Try: nupi run {}\n", (*folder / fs::path("pass_bdi/demo.pi")).string()));
  return ExitStatus::Fine;
}

}  // namespace nupi::cli
