#include "dialects/calculus/tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "dialects/legal_name.hpp"
#include "syntax/tokens.hpp"
#include "syntax/unicode.hpp"

namespace nupi::calculus {
namespace {

constexpr std::size_t kLongestQuote = 40;

bool is_suffix(Form form) { return form >= Form::Apply && form <= Form::Relabel; }

std::string describe(std::string_view rest) {
  if (rest.empty()) return "the end of the file";
  if (rest[0] == '\n' || rest[0] == '\r') return "the end of the line";
  const Character next = first_character(rest);
  if (next.code == kInvalidCharacter)
    return fmt::format("the byte 0x{:02X}", static_cast<unsigned char>(rest[0]));
  const auto code = static_cast<std::uint32_t>(next.code);
  if (!is_printable(next.code) || is_space(next.code)) return fmt::format("the character U+{:04X}", code);
  if (code >= 0x80) return fmt::format("'{}' (U+{:04X})", rest.substr(0, next.size), code);
  const std::size_t word = parser::word_size(rest);
  return fmt::format("'{}'", rest.substr(0, word > 0 && word <= kLongestQuote ? word : 1));
}

}  // namespace

void fail(std::string code, Span span, std::string message, std::string note) {
  Diagnostic diagnostic{Severity::Error, std::move(code), std::move(message), span};
  if (!note.empty()) diagnostic.notes.push_back({std::move(note)});
  throw Fault{std::move(diagnostic)};
}

TreeBuilder::TreeBuilder(const Sources& sources, FileId file, Symbols& symbols)
    : tree_{.sources = &sources}, file_(file), text_(sources.text(file)), symbols_(symbols) {
  // Comments may be in any encoding that extends ASCII. UTF-16 does not.
  if (text_.find('\0') != std::string_view::npos) throw Fault{*parser::check_encoding(file, text_)};
}

void TreeBuilder::reduce(Form form, const char* begin, std::size_t first) {
  std::vector<NodeId>& pending = tree_.statements;
  const std::span<NodeId> items = std::span(pending).subspan(first);
  if (items.size() == 1 && (form == Form::Parallel || form == Form::Choice)) return;
  auto id = static_cast<NodeId>(tree_.nodes.size());
  if (form == Form::Chain) {
    id = join_chain(items);
  } else {
    Node& node =
        tree_.nodes.emplace_back(Node{form, {file_, std::min(offset(begin), token_end_), token_end_}});
    node.children = {static_cast<std::uint32_t>(tree_.pool.size()), static_cast<std::uint32_t>(items.size())};
    tree_.pool.insert(tree_.pool.end(), items.begin(), items.end());
    if (form == Form::Name) node.name = symbols_.intern(legal_name(tree_.text(node)));
  }
  pending.resize(first);
  pending.push_back(id);
}

// In `a.P\L[f]` the order is a, [f], \L, P. A process in brackets may start with a suffix of its own, but
// that one has its `next` already.
NodeId TreeBuilder::join_chain(std::span<NodeId> items) {
  const auto suffixes = std::ranges::find_if(
      items, [&](NodeId id) { return is_suffix(tree_[id].form) && tree_[id].next == kNone; });
  std::reverse(suffixes - 1, items.end());
  for (std::size_t i = 0; i + 1 < items.size(); ++i) tree_.nodes[items[i]].next = items[i + 1];
  return items.front();
}

void TreeBuilder::enter(const char* place) {
  open_.push_back(offset(place));
  if (open_.size() <= kMaxDepth) return;
  fail("too-deep", {file_, offset(place) - 1, offset(place)},
       fmt::format("this is nested more than {} deep", kMaxDepth));
}

void TreeBuilder::expected(const char* place, std::string_view what) const {
  const std::uint32_t begin = offset(place);
  const std::string_view rest = text_.substr(begin);
  const Span span = rest.empty()
                        ? Span{file_, token_end_, token_end_}
                        : Span{file_, begin, begin + static_cast<std::uint32_t>(first_character(rest).size)};
  Diagnostic error{Severity::Error, "syntax", fmt::format("expected {}, found {}", what, describe(rest)),
                   span};
  if (!open_.empty() && text_[open_.back() - 1] == '(') {
    const Span bracket{file_, open_.back() - 1, open_.back()};
    if (tree_.sources->position(bracket).line != tree_.sources->position(span).line) {
      error.notes.push_back({"this bracket is still open", bracket});
    }
  }
  throw Fault{std::move(error)};
}

}  // namespace nupi::calculus
