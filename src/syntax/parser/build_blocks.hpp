// What the rules of tests, agents and schemes build. Each adds to the last block of its kind.
#pragma once

#include "syntax/parser/build.hpp"

namespace nupi::parser::build {

// build_scenario.cpp
void test_head(Builder& builder, const Match& match);
void test_goal(Builder& builder, const Match& match);
void test(Builder& builder, const Match& match);
void step_start(Builder& builder, const Match& match);
void finish_step(Builder& builder, const Match& match, TestStep::Kind kind);
void message_shape(Builder& builder, const Match& match);
void message_condition(Builder& builder, const Match& match);
void sent_message(Builder& builder, const Match& match);
void taken_message(Builder& builder, const Match& match);

template <TestStep::Kind Kind>
void step(Builder& builder, const Match& match) {
  finish_step(builder, match, Kind);
}

// build_agent.cpp
void agent_head(Builder& builder, const Match& match);
void set_attribute(Builder& builder, const Match& match, std::uint32_t AgentBlock::* attribute);
void add_needs(Builder& builder, const Match& match, AgentNeed::Kind kind);
void agent_state(Builder& builder, const Match& match);
void agent(Builder& builder, const Match& match);
void scheme_head(Builder& builder, const Match& match);
void instance(Builder& builder, const Match& match);
void wire(Builder& builder, const Match& match);
void scheme(Builder& builder, const Match& match);

template <std::uint32_t AgentBlock::* Attribute>
void attribute(Builder& builder, const Match& match) {
  set_attribute(builder, match, Attribute);
}

template <AgentNeed::Kind Kind>
void needs(Builder& builder, const Match& match) {
  add_needs(builder, match, Kind);
}

}  // namespace nupi::parser::build
