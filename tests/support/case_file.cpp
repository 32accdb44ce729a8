#include "support/case_file.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace nupi::test {
namespace {

namespace fs = std::filesystem;

// What follows "// keyword:" in the line.
std::optional<std::string> after(const std::string& line, const std::string& keyword) {
  const std::string marker = "// " + keyword + ":";
  const std::size_t at = line.find(marker);
  if (at == std::string::npos) return std::nullopt;
  const std::size_t start = line.find_first_not_of(' ', at + marker.size());
  return start == std::string::npos ? "" : line.substr(start);
}

std::vector<Case> read_cases() {
  const fs::path folder = NUPI_SOURCE_DIR "/tests/cases";
  std::vector<Case> cases;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (path.extension() != ".pi" || path.parent_path() == folder / "imported") continue;
    const Case& read = cases.emplace_back(read_case(path));
    if (read.outcomes.empty() && read.errors.empty() && !read.states)
      throw std::runtime_error(read.name + " states no outcome, error or number of states");
  }
  std::ranges::sort(cases, {}, &Case::name);
  return cases;
}

}  // namespace

Case read_case(const fs::path& path) {
  Case read{.path = path, .name = path.lexically_relative(NUPI_SOURCE_DIR "/tests/cases").string()};
  std::ifstream file(path);
  std::uint32_t number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    if (const auto text = after(line, "outcome")) read.outcomes.insert(*text);
    if (const auto text = after(line, "states")) read.states = std::stoull(*text);
    if (const auto text = after(line, "deadlocks")) read.deadlocks = std::stoull(*text);
    if (const auto text = after(line, "set")) read.options.settings.push_back(*text);
    if (const auto text = after(line, "with")) read.options.with.push_back({path.parent_path() / *text});
    if (const auto text = after(line, "steps")) read.bounds.steps = std::stoull(*text);
    if (const auto text = after(line, "until")) read.bounds.until = std::stod(*text);
    if (const auto text = after(line, "seeds")) read.seeds = std::stoull(*text);
    if (after(line, "reference")) read.suits_reference = false;
    if (const auto text = after(line, "error")) read.errors.push_back({number, *text});
    if (const auto text = after(line, "warning")) read.warnings.push_back({number, *text});
    if (const auto text = after(line, "fault")) read.faults.push_back({number, *text});
  }
  return read;
}

bool ExpectedMessage::matches(const Diagnostic& diagnostic, const Sources& sources) const {
  if (diagnostic.span.file != 0 || sources.position(diagnostic.span).line != line) return false;
  std::string said = diagnostic.message;
  for (const Note& note : diagnostic.notes) said += "\n" + note.message;
  return said.find(text) != std::string::npos;
}

const std::vector<Case>& all_cases() {
  static const std::vector<Case> cases = read_cases();
  return cases;
}

}  // namespace nupi::test
