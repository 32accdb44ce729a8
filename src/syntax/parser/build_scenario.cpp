#include "syntax/parser/build_blocks.hpp"

namespace nupi::parser::build {
namespace {

Test& test_at_hand(Builder& builder) { return builder.declarations.tests.back(); }
TestStep& step_at_hand(Builder& builder) { return test_at_hand(builder).steps.back(); }
TestMessage& message_at_hand(Builder& builder) { return step_at_hand(builder).messages.back(); }

MessagePart part_of(const Builder& builder, const Item& item) {
  if (builder.text(item.span) == "_") return {};
  return item.tag == Tag::Binder ? MessagePart{.capture = item.id} : MessagePart{.value = item.id};
}

void check_sent(const Builder& builder, const TestMessage& message) {
  if (message.condition != kNone) {
    reject("syntax", builder.terms->exprs[message.condition].span,
           "'where' tests a message that is received, not one that is sent");
  }
  for (const MessagePart& part : message.parts) {
    if (part.value != kNone) continue;
    reject("syntax", message.span, "'send' needs values, and '_' and '?name' only match what is received",
           "to send a fresh name, write 'new k' as a step before this one");
  }
}

}  // namespace

void test_head(Builder& builder, const Match& match) {
  builder.declarations.tests.push_back({builder.terms->exprs[match[0].id].name, match[0].span});
}

void test_goal(Builder& builder, const Match& match) {
  test_at_hand(builder).goal = builder.terms->exprs[match[0].id].name;
}

void test(Builder& builder, const Match& match) {
  Test& test = test_at_hand(builder);
  test.whole = match.span;
  test.steps.push_back({.span = {match.span.file, match.span.end - 1, match.span.end}});
}

void step_start(Builder& builder, const Match& /*match*/) { test_at_hand(builder).steps.emplace_back(); }

void finish_step(Builder& builder, const Match& match, TestStep::Kind kind) {
  TestStep& step = step_at_hand(builder);
  step.kind = kind;
  step.span = match.span;
  for (const Item& item : match.items) {
    if (item.tag == Tag::Binder) step.names.push_back(item.id);
    if (item.tag == Tag::Process) step.process = item.id;
    if (item.tag == Tag::Expr) step.time = item.id;
  }
}

void message_shape(Builder& builder, const Match& match) {
  TestMessage message{.span = match.span, .channel = as_value(builder, match[0]).id};
  for (const Item& item : match.items.subspan(1)) message.parts.push_back(part_of(builder, item));
  step_at_hand(builder).messages.push_back(std::move(message));
}

void message_condition(Builder& builder, const Match& match) {
  TestMessage& message = message_at_hand(builder);
  message.condition = match[0].id;
  message.span.end = match.span.end;
}

void sent_message(Builder& builder, const Match& /*match*/) {
  message_at_hand(builder).verb = TestMessage::Verb::Send;
  check_sent(builder, message_at_hand(builder));
}

void taken_message(Builder& builder, const Match& /*match*/) {
  message_at_hand(builder).verb = TestMessage::Verb::Take;
}

}  // namespace nupi::parser::build
