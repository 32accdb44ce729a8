// The syntax tree of a file in one of the other process calculi: mwb, pifra or ccs.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "syntax/diagnostic.hpp"
#include "syntax/term.hpp"

namespace nupi::calculus {

// Low enough that the .pi text, which may need two brackets for one, stays within kMaxBrackets.
inline constexpr std::size_t kMaxDepth = 500;

using NodeId = std::uint32_t;

// Each comment lists the children.
enum class Form : std::uint8_t {
  Name,
  Number,
  Nil,
  Call,      // name, arguments...
  Parallel,  // parts...
  Choice,    // parts...
  Chain,     // Only in a grammar: prefixes, a process, then suffixes. They are joined through `next`.

  // Prefixes, which act on `next`.
  Input,   // channel, binders...
  Output,  // channel, arguments...
  Tau,
  New,          // binders...
  Match,        // name, name
  Mismatch,     // name, name
  Abstraction,  // binders...
  Concretion,   // names...

  // Suffixes, which act on `next` too.
  Apply,     // arguments...
  Restrict,  // labels..., or one Call that names a set
  Relabel,   // pairs of a new label or Tau, and an old label

  // Statements.
  Define,       // name, parameters..., body
  Set,          // name, labels...
  StrongQuery,  // distinct names..., left, right
  WeakQuery,
  Push,   // names...
  Pop,    // a Number, or none
  Clear,  // names...
  Reset,
  Exit,
  Load,
  Unanswered,
  Aside,
};

struct Node {
  Form form = Form::Nil;
  Span span;
  Symbol name = kNone;  // Of a Name, as .pi spells it.
  Slice children;
  NodeId next = kNone;
};

// A chain of `next` may be as long as the file, so a walk must follow it in a loop.
struct Tree {
  const Sources* sources = nullptr;
  std::vector<Node> nodes;  // Each statement comes after all of its own nodes, and before the next one's.
  std::vector<NodeId> pool;
  std::vector<NodeId> statements;

  const Node& operator[](NodeId id) const { return nodes[id]; }
  [[nodiscard]] std::span<const NodeId> children(const Node& node) const {
    return std::span(pool).subspan(node.children.first, node.children.size);
  }
  [[nodiscard]] const Node& head(const Node& node) const { return nodes[children(node).front()]; }
  [[nodiscard]] std::span<const NodeId> tail(const Node& node) const { return children(node).subspan(1); }
  [[nodiscard]] std::span<const NodeId> parameters(const Node& definition) const {
    return tail(definition).first(definition.children.size - 2);
  }
  [[nodiscard]] NodeId body(const Node& definition) const { return children(definition).back(); }
  [[nodiscard]] std::string_view text(const Node& node) const { return sources->text(node.span); }
};

// Thrown for an error after which the file cannot be read further.
struct Fault {
  Diagnostic diagnostic;
};

[[noreturn]] void fail(std::string code, Span span, std::string message, std::string note = {});

// What the rules of grammar/dialect.hpp call.
class TreeBuilder {
 public:
  TreeBuilder(const Sources& sources, FileId file, Symbols& symbols);

  [[nodiscard]] std::size_t pending() const { return tree_.statements.size(); }
  // Makes a node from `begin` to the end of the last token, of the pending nodes from `first` on.
  void reduce(Form form, const char* begin, std::size_t first);
  void end_token(const char* place) { token_end_ = offset(place); }
  void enter(const char* place);
  void leave() { open_.pop_back(); }
  [[nodiscard]] bool is_nested() const { return !open_.empty(); }
  [[noreturn]] void expected(const char* place, std::string_view what) const;

  Tree finish() { return std::move(tree_); }

 private:
  [[nodiscard]] std::uint32_t offset(const char* place) const {
    return static_cast<std::uint32_t>(place - text_.data());
  }
  NodeId join_chain(std::span<NodeId> items);

  Tree tree_;  // Until the end, its statements are the nodes that have no parent yet.
  FileId file_;
  std::string_view text_;
  Symbols& symbols_;
  std::uint32_t token_end_ = 0;
  std::vector<std::uint32_t> open_;  // Where each nested rule began.
};

}  // namespace nupi::calculus
