// Declarations. They have no terminator: each ends where the next one's first word stands.
#pragma once

#include "grammar/agent.hpp"
#include "grammar/formula.hpp"
#include "grammar/process.hpp"
#include "grammar/scenario.hpp"

namespace nupi::grammar {

struct declaration_word : word<"def", "idle", "override", "param", "fun", "observe", "chan", "import",
                               "property", "fairness", "measure", "test", "agent", "scheme"> {};
template <Words What>
using ends = need<peg::at<peg::sor<peg::eof, declaration_word>>, What>;
struct value_ends : ends<"an operator or the next declaration"> {};

struct override_word : keyword<"override"> {};
struct idle_word : keyword<"idle"> {};
struct parameters : tuple_of<need<binder, "a parameter's name">> {};
struct is : need<defined_as, "'='"> {};

// A head declares the name, so that it is known even if the rest has a fault.
struct definition_head
    : peg::seq<peg::sor<peg::seq<idle_word, peg::opt<override_word>, need<keyword<"def">, "'def'">>,
                        peg::seq<peg::opt<override_word, peg::opt<idle_word>>, keyword<"def">>>,
               need<name, "the definition's name">> {};
struct definition_parameters : peg::opt<parameters> {};
struct definition : peg::seq<definition_head, definition_parameters, is, process,
                             ends<"'.', ';', '+', '|' or the next declaration">> {};

struct function_head : peg::seq<peg::opt<override_word>, keyword<"fun">, need<name, "the function's name">> {
};
struct function_parameters : peg::opt<parameters> {};
struct function : peg::seq<function_head, function_parameters, is, value, value_ends> {};

struct param_head : peg::seq<peg::opt<override_word>, keyword<"param">, need<name, "the param's name">> {};
struct param : peg::seq<param_head, is, value, value_ends> {};

struct observed : need<name, "a channel's name"> {};
struct observe
    : peg::seq<keyword<"observe">, peg::list<observed, comma>, ends<"',' or the next declaration">> {};

struct chan_head : peg::seq<keyword<"chan">, need<name, "a channel's name">> {};
struct chan : peg::seq<chan_head, need<sign<"@">, "'@' and a rate">, value, value_ends> {};

struct import_path : need<text, "a file's name in double quotes"> {};
struct import_file : peg::seq<keyword<"import">, import_path, ends<"the next declaration">> {};

struct property_head : peg::seq<keyword<"property">, need<name, "the property's name">> {};
struct property : peg::seq<property_head, is, formula, value_ends> {};

struct fairness : peg::seq<keyword<"fairness">, formula, peg::opt<sign<"=>">, formula>, value_ends> {};

struct measure_head : peg::seq<keyword<"measure">, need<name, "the measure's name">> {};
struct measure : peg::seq<measure_head, is, measurement, value_ends> {};

struct declaration
    : peg::sor<definition, function, param, observe, chan, import_file, property, fairness, measure, test,
               agent, scheme, peg::seq<keyword<"override">, expected<"'def', 'param' or 'fun'">>,
               expected<"a declaration, such as 'def Main = ...'">> {};

// A text that holds one thing, as on the command line.
template <class Rule>
using alone = peg::seq<gap, Rule, need<peg::eof, "an operator or nothing more">>;

}  // namespace nupi::grammar
