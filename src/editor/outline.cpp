#include "editor/outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "syntax/parse.hpp"

namespace nupi::editor {
namespace {

constexpr auto kOpeningWords =
    std::to_array<std::string_view>({"def", "idle", "override", "param", "fun", "observe", "chan", "import",
                                     "property", "measure", "agent", "state", "scheme", "test"});

std::string_view trimmed_end(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// The last line of a text, without its indentation.
std::string_view last_line(std::string_view text) {
  text.remove_prefix(text.find_last_of("\r\n") + 1);
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

// Where the words such as `idle def` begin, on the line that `before` ends in.
std::size_t opening(std::string_view before) {
  for (;;) {
    const std::string_view rest = before.substr(0, before.find_last_not_of(" \t") + 1);
    const std::size_t start = rest.find_last_of(" \t\r\n") + 1;
    if (std::ranges::count(kOpeningWords, rest.substr(start)) == 0) return before.size();
    before = rest.substr(0, start);
  }
}

// A declaration reaches to the next one, but for the comments above that.
void measure(std::vector<Entry>& entries, std::string_view text) {
  for (std::size_t i = entries.size(); i-- > 0;) {
    Entry& entry = entries[i];
    text = trimmed_end(text);
    const auto tail = [&] { return text.substr(entry.name_span.begin); };
    while (last_line(tail()).starts_with("//"))
      text = trimmed_end(text.substr(0, text.size() - last_line(tail()).size()));
    const auto begin = static_cast<std::uint32_t>(opening(text.substr(0, entry.name_span.begin)));
    entry.whole = {entry.name_span.file, begin, static_cast<std::uint32_t>(text.size())};
    text = text.substr(0, begin);
  }
}

std::string parameter_list(const Sources& sources, const Terms& terms, Slice parameters) {
  std::vector<std::string_view> names;
  for (const BinderId id : terms.ids(parameters)) names.push_back(sources.text(terms.binders[id].span));
  return names.empty() ? "" : fmt::format("({})", fmt::join(names, ", "));
}

}  // namespace

std::vector<Entry> outline(const Sources& sources, FileId file) {
  Terms terms;
  Diagnostics ignored;
  const Declarations declarations = parse_file(sources, file, terms, ignored);
  std::vector<Entry> entries;
  const auto add = [&](Kind kind, const auto& list) {
    for (const auto& declaration : list) {
      Entry entry{kind, terms.symbols[declaration.name], "", declaration.span};
      if constexpr (requires { declaration.parameters; }) {
        entry.parameters = parameter_list(sources, terms, declaration.parameters);
      }
      entries.push_back(std::move(entry));
    }
  };
  add(Kind::Definition, declarations.definitions);
  add(Kind::Function, declarations.functions);
  add(Kind::Param, declarations.params);
  add(Kind::Channel, declarations.observed);
  add(Kind::Channel, declarations.rated_channels);
  add(Kind::Property, declarations.properties);
  add(Kind::Measure, declarations.measures);
  add(Kind::Agent, declarations.agents);
  for (const AgentBlock& agent : declarations.agents) add(Kind::State, agent.states);
  add(Kind::Scheme, declarations.schemes);
  add(Kind::Test, declarations.tests);
  for (const Import& import : declarations.imports)
    entries.push_back({Kind::Import, import.path, "", import.span});
  for (const Fairness& fairness : declarations.fairness)
    entries.push_back({Kind::Fairness, "fairness", "", fairness.span});
  std::ranges::sort(entries, {}, &Entry::name_span);
  measure(entries, sources.text(file));
  return entries;
}

std::string comment_above(const Sources& sources, const Entry& entry) {
  std::vector<std::string_view> lines;
  for (std::uint32_t number = sources.position(entry.whole).line - 1; number > 0; --number) {
    const std::string_view line = last_line(sources.line(entry.whole.file, number));
    if (!line.starts_with("//")) break;
    lines.push_back(last_line(line.substr(2)));
  }
  return fmt::to_string(fmt::join(lines.rbegin(), lines.rend(), "\n"));
}

}  // namespace nupi::editor
