// Agents, and the schemes that wire their instances together.
#pragma once

#include "grammar/process.hpp"

namespace nupi::grammar {

struct agent_head : peg::seq<keyword<"agent">, need<name, "the agent's name">> {};
struct agent_version
    : peg::seq<keyword<"version">, need<text, "a version in double quotes, such as \"1.0\"">> {};
struct agent_generation : peg::seq<keyword<"generation">, need<number, "a whole number">> {};
struct need_names : peg::list<need<binder, "a name">, comma> {};
struct agent_inputs : peg::seq<keyword<"inputs">, need_names> {};
struct agent_outputs : peg::seq<keyword<"outputs">, need_names> {};
struct agent_properties : peg::seq<keyword<"properties">, need_names> {};
struct agent_setup : peg::seq<keyword<"setup">, process> {};
struct agent_accepts : peg::seq<keyword<"accepts">, value> {};
struct agent_behaviour : peg::seq<token<word<"behaviour", "behavior">>, process> {};

struct idle_state : keyword<"idle"> {};
struct state_parameters : tuple_of<need<binder, "a parameter's name">> {};
struct agent_state
    : peg::seq<peg::sor<peg::seq<idle_state, need<keyword<"state">, "'state'">>, keyword<"state">>,
               need<name, "the state's name">, peg::opt<state_parameters>, need<defined_as, "'='">, process> {
};

struct agent_part : peg::sor<agent_version, agent_generation, agent_inputs, agent_outputs, agent_properties,
                             agent_setup, agent_accepts, agent_behaviour, agent_state> {};
struct agent : peg::seq<agent_head, need<sign<"{">, "'{'">, peg::star<agent_part>,
                        need<sign<"}">,
                             "a part of the agent (version, generation, inputs, outputs, "
                             "properties, setup, accepts, behaviour, state) or '}'">> {};

struct scheme_head : peg::seq<keyword<"scheme">, need<name, "the scheme's name">> {};
struct instance : peg::seq<peg::at<name, defined_as>, name, defined_as, need<name, "an agent's name">,
                           peg::opt<arguments>> {};
struct wire_end : peg::seq<name, peg::opt<dot, need<name, "a link's name">>> {};
struct wire : peg::seq<wire_end, need<sign<"->">, "'->' for a wire, or '=' for an instance">,
                       need<wire_end, "'instance.link' or a public channel">> {};
struct scheme
    : peg::seq<scheme_head, need<sign<"{">, "'{'">, peg::star<peg::sor<instance, wire>>,
               need<sign<"}">, "an instance ('a = Agent(p = 1)'), a wire ('a.out -> b.link') or '}'">> {};

}  // namespace nupi::grammar
