#include "syntax/parse.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "syntax/parser/explain.hpp"
#include "syntax/parser/reader.hpp"

namespace nupi {
namespace {

using parser::Builder;

// Past this many faults, the file is most likely not a model at all.
constexpr std::size_t kMaxErrors = 50;

bool is_text(const Builder& builder, Diagnostics& diagnostics) {
  auto fault = parser::check_encoding(builder.file, builder.source);
  if (fault) diagnostics.push_back(std::move(*fault));
  return !fault;
}

// Returns false, with one more diagnostic, if the reading fails.
template <class Read>
bool attempt(Builder& builder, Diagnostics& diagnostics, const Read& read) {
  builder.declaring = kNone;
  try {
    read();
    return true;
  } catch (const parser::Unexpected& stop) {
    diagnostics.push_back(parser::explain(builder, stop));
  } catch (const parser::Rejected& rejected) {
    diagnostics.push_back(rejected.diagnostic);
  }
  if (builder.declaring != kNone) diagnostics.back().definition = builder.terms->symbols[builder.declaring];
  builder.items.clear();
  builder.contexts.resize(1);
  return false;
}

// Where to carry on after the declaration at `start` has failed.
std::uint32_t next_declaration(const Builder& builder, std::uint32_t start) {
  const std::uint32_t offset = std::max(builder.token_end, start);
  return offset + parser::debris_size(builder.source.substr(offset));
}

// Pools that grow by doubling take a third of the time on a large file. Room that is not used costs only
// address space.
void make_room(Terms& terms, std::size_t bytes) {
  constexpr std::size_t kMostBytes = std::size_t{64} << 20U;
  bytes = std::min(bytes, kMostBytes);
  const auto reserve = [](auto& pool, std::size_t items) {
    if (items > pool.capacity()) pool.reserve(pool.size() + items);
  };
  reserve(terms.exprs, bytes / 4);
  reserve(terms.id_pool, bytes / 4);
  reserve(terms.processes, bytes / 8);
  reserve(terms.binders, bytes / 16);
}

ExprId parse_alone(ExprId (*read)(Builder&), Builder builder, Diagnostics& diagnostics) {
  ExprId result = kNone;
  if (is_text(builder, diagnostics)) attempt(builder, diagnostics, [&] { result = read(builder); });
  return result;
}

}  // namespace

Declarations parse_file(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics) {
  Builder builder{file, sources.text(file), &terms};
  if (!is_text(builder, diagnostics)) return {};
  make_room(terms, builder.source.size());
  std::size_t errors = 0;
  for (std::uint32_t offset = parser::gap_size(builder.source); offset < builder.source.size();) {
    if (errors == kMaxErrors) {
      diagnostics.push_back(
          {.code = "too-many-errors",
           .message = fmt::format("after {} errors, the file is not read past here", errors),
           .span = {file, offset, offset}});
      break;
    }
    if (attempt(builder, diagnostics, [&] { offset = parser::read_declaration(builder, offset); })) continue;
    ++errors;
    offset = next_declaration(builder, offset);
  }
  return std::move(builder.declarations);
}

ExprId parse_expression(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics) {
  return parse_alone(parser::read_expression, {file, sources.text(file), &terms}, diagnostics);
}

ExprId parse_formula(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics) {
  return parse_alone(parser::read_formula, {file, sources.text(file), &terms}, diagnostics);
}

// The two share a syntax. Analysis says which forms each may use.
ExprId parse_measure(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics) {
  return parse_formula(sources, file, terms, diagnostics);
}

}  // namespace nupi
