// The declarations in braces, as written: tests, agents and schemes. Analysis turns them into definitions.
// In each, `span` covers the name, and `whole` the block. A block that did not parse has no `whole`.
#pragma once

#include <vector>

#include "syntax/term.hpp"

namespace nupi {

// One value of a message: an expression, `?name`, or `_`, which has neither.
struct MessagePart {
  ExprId value = kNone;
  BinderId capture = kNone;
};

struct TestMessage {
  enum class Verb : std::uint8_t { Expect, Take, Send };

  Verb verb = Verb::Expect;
  Span span;
  ExprId channel = kNone;
  std::vector<MessagePart> parts;
  ExprId condition = kNone;
};

struct TestStep {
  enum class Kind : std::uint8_t {
    Run,       // run `process`
    New,       // new `names`
    Exchange,  // `messages`, in any order, within `time`
    Wait,      // wait `time`
    Allow,     // allow messages[0]
    Forbid,    // expect no messages[0] for `time`
    End,       // The closing brace.
  };

  Kind kind = Kind::End;
  Span span;
  ProcessId process = kNone;
  std::vector<BinderId> names;
  std::vector<TestMessage> messages;
  ExprId time = kNone;
};

struct Test {
  Symbol name = kNone;
  Span span;
  Span whole;
  Symbol goal = kNone;
  std::vector<TestStep> steps;
};

// A link or a property.
struct AgentNeed {
  enum class Kind : std::uint8_t { Input, Output, Property };

  Kind kind = Kind::Input;
  Symbol name = kNone;
  Span span;
};

struct AgentState {
  Symbol name = kNone;
  Span span;
  bool idle = false;
  Slice parameters;  // BinderIds
  ProcessId body = kNone;
};

struct AgentBlock {
  Symbol name = kNone;
  Span span;
  Span whole;
  ExprId version = kNone;        // A Text.
  ExprId generation = kNone;     // An Integer.
  std::vector<AgentNeed> needs;  // In the order written.
  ProcessId setup = kNone;
  ExprId accepts = kNone;
  ProcessId behaviour = kNone;
  std::vector<AgentState> states;
};

struct Instance {
  Symbol name = kNone;
  Span span;
  Symbol agent = kNone;
  Span agent_span;
  Slice settings;  // ExprIds, each meant to be `property = value`.
};

// `instance.name`, or the public channel `name`.
struct WireEnd {
  Symbol instance = kNone;
  Symbol name = kNone;
  Span span;
};

struct Wire {
  WireEnd from;
  WireEnd to;
};

struct Scheme {
  Symbol name = kNone;
  Span span;
  Span whole;
  std::vector<Instance> instances;
  std::vector<Wire> wires;
};

}  // namespace nupi
