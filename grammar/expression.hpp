// Expressions, from the tightest form to the loosest. Formulas and measures are expressions too, with the
// further forms of formula.hpp.
#pragma once

#include "grammar/token.hpp"

namespace nupi::grammar {

struct expression;
struct value : need<expression, "a value"> {};
struct variable : need<binder, "a variable's name"> {};

struct arguments : tuple_of<value> {};
struct sent_values
    : peg::seq<peg::sor<sign<"<">, sign<"⟨">>,
               within<Scope::Angles, items_until<value, peg::sor<sign<">">, sign<"⟩">>, "',' or '>'">>> {};
struct subscript : square_brackets<value> {};
struct channel : peg::seq<name, peg::star<subscript>> {};

struct range_end : peg::seq<sign<"..">, value> {};
struct domain : peg::seq<value, peg::opt<range_end>> {};
struct ranging : peg::seq<variable, need<keyword<"in">, "'in'">, within<Scope::Plain, domain>> {};

// The only whole number whose magnitude does not fit.
struct least_integer : token<peg::one<'-'>, blanks, whole<"9223372036854775808">> {};
struct boolean : token<word<"true", "false">> {};
struct now : keyword<"now"> {};
struct group : parentheses<value> {};
struct application : peg::seq<name, peg::opt<arguments>> {};
struct sum_word : keyword<"sum"> {};
struct sum_of_list : peg::seq<peg::at<keyword<"sum">, peg::one<'('>>, sum_word, arguments> {};

struct generator : peg::seq<keyword<"for">, ranging, peg::opt<keyword<"if">, value>> {};
struct list_end : peg::sor<peg::seq<peg::sor<range_end, generator>, need<sign<"]">, "']'">>,
                           peg::seq<peg::star<comma, value>, need<sign<"]">, "',' or ']'">>> {};
struct list : peg::seq<sign<"[">, within<Scope::Brackets, peg::sor<sign<"]">, peg::seq<value, list_end>>>> {};

struct if_arm : peg::seq<keyword<"if">, within<Scope::Clause, value, need<keyword<"then">, "'then'">, value>,
                         need<keyword<"else">, "'else', which an 'if' that gives a value must have">> {};
struct conditional : peg::seq<peg::at<word<"if">>, within<Scope::Nested, peg::plus<if_arm>, value>> {};
struct let_head : peg::seq<keyword<"let">, variable, need<defined_as, "'='">, within<Scope::Clause, value>,
                           need<keyword<"in">, "'in'">> {};
struct binding : peg::seq<peg::at<word<"let">>, within<Scope::Nested, let_head, value>> {};

struct formula_operand;
struct primary : peg::sor<number, peg::seq<in_formula, formula_operand>, application, group, list, text,
                          boolean, now, least_integer, sum_of_list, conditional, binding> {};

struct until;
struct selector : square_brackets<value, peg::opt<in_formula, until>> {};
struct selection : peg::seq<primary, peg::star<selector>> {};

// Operands with an operator between each two.
template <class Operand, class Operator>
using chain = peg::seq<Operand, peg::star<Operator, need<Operand, "a value">>>;
// An operand with any number of operators before it.
template <class Operator, class Operand>
using prefixed = peg::sor<peg::seq<peg::plus<Operator>, need<Operand, "a value">>, Operand>;

struct minus : peg::seq<peg::one<'-'>, peg::not_at<peg::one<'>'>>> {};
struct negate_sign : token<peg::not_at<least_integer>, minus> {};
struct negation : prefixed<negate_sign, selection> {};

struct product_sign
    : token<peg::sor<peg::one<'*', '%'>, peg::seq<peg::one<'/'>, peg::not_at<peg::one<'*'>>>, word<"div">>> {
};
struct product : chain<negation, product_sign> {};

struct sum_sign : token<peg::sor<peg::seq<peg::one<'+'>, peg::not_at<peg::one<'+'>>>, minus>> {};
struct sum : chain<product, sum_sign> {};

struct concat_sign : sign<"++"> {};
struct concatenation : chain<sum, concat_sign> {};

struct comparison_sign
    : token<may_compare,
            peg::sor<exactly<"<=">, exactly<">=">, exactly<"!=">, exactly<"≠">, peg::one<'<', '>'>,
                     peg::seq<peg::one<'='>, peg::not_at<peg::one<'=', '>'>>>>> {};
struct comparison : chain<concatenation, comparison_sign> {};

struct temporal_sign;
struct not_sign : keyword<"not"> {};
struct denial : prefixed<peg::sor<not_sign, peg::seq<in_formula, temporal_sign>>, comparison> {};

struct and_sign : keyword<"and"> {};
struct conjunction : chain<denial, and_sign> {};

struct or_sign : keyword<"or"> {};
struct disjunction : chain<conjunction, or_sign> {};

struct expression : chain<disjunction, peg::seq<in_formula, sign<"->">>> {};

}  // namespace nupi::grammar
