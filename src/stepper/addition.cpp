#include "stepper/addition.hpp"

#include <fmt/format.h>

#include "program/value_text.hpp"
#include "syntax/parse.hpp"
#include "syntax/unicode.hpp"

namespace nupi {
namespace {

// The length of the quoted text, the name with any #number, or the single character that `text` starts with.
std::size_t token_size(std::string_view text) {
  if (text[0] == '"') {
    std::size_t end = 1;
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  std::size_t end = 0;
  while (end < text.size()) {
    const Character next = first_character(text.substr(end));
    const bool is_mark = next.code == '\'' || next.code == '#';
    if (!(is_mark ? end > 0 : next.code == '_' || continues_identifier(next.code))) break;
    end += next.size;
  }
  return end > 0 ? end : first_character(text).size;
}

std::optional<NameId> private_name(const Scene& scene, std::string_view token) {
  if (token[0] == '"' || token.find_first_of("#_") == std::string_view::npos) return std::nullopt;
  const Heap& heap = scene.heap();
  for (NameId name = 0; name < heap.name_extent(); ++name) {
    if (heap.kind(name) != Heap::NameKind::Private) continue;
    if (value_text(heap, Value::name(name)) == token || scene.spelling(name) == token) return name;
  }
  if (token.find('#') != std::string_view::npos)
    throw Refusal(fmt::format("no process holds a private name {}", token));
  return std::nullopt;
}

// Errors of syntax are left for the loader to report.
void check_one_definition(const Input& source) {
  Sources sources;
  Terms terms;
  Diagnostics diagnostics;
  const Declarations found = parse_file(sources, sources.add(source.path, *source.text), terms, diagnostics);
  if (found.definitions.size() + found.imports.size() + found.params.size() + found.functions.size() +
          found.observed.size() + found.rated_channels.size() >
      1) {
    throw Refusal("only a process can be added, not a declaration");
  }
}

}  // namespace

Addition make_addition(const Scene& scene, std::string_view text, std::size_t number, bool by_environment) {
  Addition addition{
      .text = composed(text), .definition = fmt::format("Added{}", number), .by_environment = by_environment};
  const Model& model = *scene.program().model;
  const std::string path = fmt::format("<added {}{}", number, by_environment ? kByEnvironment : ">");
  // The scene's model may still have an addition with this number, which has been undone.
  const auto is_taken = [&](const Definition& definition) {
    return model.terms.symbols[definition.name] == addition.definition &&
           !model.sources.path(definition.span.file).starts_with("<added ");
  };
  while (std::ranges::any_of(model.definitions, is_taken)) addition.definition += '\'';

  std::vector<std::string> parameters;
  std::string body;
  for (std::string_view rest = addition.text; !rest.empty();) {
    const std::string_view token = rest.substr(0, token_size(rest));
    rest.remove_prefix(token.size());
    const std::optional<NameId> name = private_name(scene, token);
    body += name ? scene.spelling(*name) : token;
    if (!name || std::ranges::count(parameters, scene.spelling(*name)) > 0) continue;
    parameters.push_back(scene.spelling(*name));
    addition.serials.push_back(scene.heap().serial(Value::name(*name)));
  }
  const std::string head = parameters.empty() ? "" : fmt::format("({})", fmt::join(parameters, ", "));
  addition.source = {path, fmt::format("def {}{} =\n{}", addition.definition, head, body)};
  check_one_definition(addition.source);
  return addition;
}

}  // namespace nupi
