// The declarations of one file. Each span covers the declared name.
#pragma once

#include <string>
#include <vector>

#include "syntax/blocks.hpp"
#include "syntax/term.hpp"

namespace nupi {

struct Definition {
  Symbol name = kNone;
  Span span;
  bool overrides = false;
  bool idle = false;
  Slice parameters;  // BinderIds
  ProcessId body = kNone;
};

struct Function {
  Symbol name = kNone;
  Span span;
  bool overrides = false;
  Slice parameters;  // BinderIds
  ExprId body = kNone;
};

struct Param {
  Symbol name = kNone;
  Span span;
  bool overrides = false;
  ExprId value = kNone;
};

struct Observed {
  Symbol name = kNone;
  Span span;
};

struct RatedChannel {
  Symbol name = kNone;
  Span span;
  ExprId rate = kNone;
};

struct Import {
  std::string path;
  Span span;
};

struct Property {
  Symbol name = kNone;
  Span span;
  ExprId formula = kNone;
};

// `fairness goal`, or `fairness condition => goal`. Its span covers the word.
struct Fairness {
  Span span;
  ExprId condition = kNone;
  ExprId goal = kNone;
};

struct Measure {
  Symbol name = kNone;
  Span span;
  ExprId value = kNone;
};

// A file's own question whether two processes are open bisimilar. Only some dialects can ask one.
struct EquivalenceQuery {
  Symbol left = kNone;  // Each names a definition with no parameters.
  Symbol right = kNone;
  bool weak = false;
  std::vector<Symbol> distinct;  // Each stays apart from every other public name. None comes twice.
  Span span;                     // The whole query.
  std::string text;              // As written, on one line.
};

struct Declarations {
  std::vector<Import> imports;
  std::vector<Param> params;
  std::vector<Function> functions;
  std::vector<Observed> observed;
  std::vector<RatedChannel> rated_channels;
  std::vector<Definition> definitions;
  std::vector<Property> properties;
  std::vector<Fairness> fairness;
  std::vector<Measure> measures;
  std::vector<EquivalenceQuery> queries;
  std::vector<AgentBlock> agents;
  std::vector<Scheme> schemes;
  std::vector<Test> tests;
};

}  // namespace nupi
