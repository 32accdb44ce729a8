// Gives a flat run of forms its shape. The stack holds the forms that still wait for their `next`, as links,
// and then the last atom read. No link is looked at more than a few times, so a run takes linear time.
#include <algorithm>

#include "syntax/parser/build.hpp"

namespace nupi::parser::build {
namespace {

Process& process_at(const Builder& builder, std::size_t item) {
  return builder.terms->processes[builder.items[item].id];
}

bool reaches_over_semicolon(ProcessKind kind) {
  return is_prefix(kind) || kind == ProcessKind::New || kind == ProcessKind::Let;
}

bool lacks_else(const Process& process) { return process.kind == ProcessKind::If && process.parts.size == 0; }

Item implied_nil(const Builder& builder, Span after) {
  return builder.add(Tag::Process, Process{.span = {after.file, after.end, after.end}});
}

void set_part(const Builder& builder, Item& link, const Item& part) {
  builder.terms->processes[link.id].parts = builder.add_ids({&part, 1});
  link.height = std::max(link.height, height_over({&part, 1}, link.span));
}

// Joins links and their last atom into one process.
Item fold(const Builder& builder, std::span<const Item> run) {
  const bool open = run.back().tag == Tag::Link;
  Item rest = open ? implied_nil(builder, run.back().span) : run.back();
  for (std::size_t i = run.size() - (open ? 0 : 1); i-- > 0;) {
    Item link = run[i];
    if (lacks_else(builder.terms->processes[link.id])) {
      set_part(builder, link, rest);
      rest = implied_nil(builder, link.span);
    }
    builder.terms->processes[link.id].next = rest.id;
    rest = {Tag::Process, link.id, link.span, std::max(link.height, rest.height)};
  }
  return rest;
}

Item take_from(Builder& builder, std::size_t first) {
  const Item folded = fold(builder, std::span(builder.items).subspan(first));
  builder.drop_from(first);
  return folded;
}

// Whether the item before this one is a link of the same run, with no `;` between them.
bool follows_link(const Builder& builder, std::size_t item) {
  return item > builder.contexts.back().floor && builder.items[item - 1].tag == Tag::Link &&
         process_at(builder, item - 1).kind != ProcessKind::Sequence;
}

}  // namespace

void otherwise(Builder& builder, const Match& match) {
  for (std::size_t first = builder.items.size() - 1; follows_link(builder, first); --first) {
    if (!lacks_else(process_at(builder, first - 1))) continue;
    const Item branch = take_from(builder, first);
    set_part(builder, builder.items.back(), branch);
    return;
  }
  reject(
      "syntax", match.span, "this 'else' has no 'if'",
      "'then' covers one form, so put a branch with '|', '+' or ';' in brackets: 'if c then (P | Q) else R'");
}

void semicolon(Builder& builder, const Match& match) {
  if (builder.items.back().tag == Tag::Link) {
    builder.items.push_back(implied_nil(builder, builder.items.back().span));
  }
  // The left side starts at the outermost form that does not reach over the semicolon.
  std::size_t first = builder.items.size() - 1;
  for (std::size_t item = first; follows_link(builder, item); --item) {
    if (!reaches_over_semicolon(process_at(builder, item - 1).kind)) first = item - 1;
  }
  const Item left = take_from(builder, first);
  Item link = builder.add(Tag::Link, Process{.kind = ProcessKind::Sequence, .span = match.span});
  set_part(builder, link, left);
  builder.items.push_back(link);
}

Item sequence(Builder& builder, const Match& match) { return fold(builder, match.items); }

}  // namespace nupi::parser::build
