// The statements of a Mermaid sequence diagram.
#pragma once

#include "grammar/diagram.hpp"

namespace nupi::grammar::mermaid {

using diagram::field;
using diagram::Field;
using diagram::key;
using diagram::rest;
using diagram::space;
using diagram::text;
using diagram::whole_line;

// A semicolon ends a statement, unless it closes an entity such as #59; or stands in a comment.
struct entity : peg::seq<peg::one<'#'>, peg::plus<peg::alnum>, peg::one<';'>> {};
struct comment_mark : peg::sor<exactly<"%%">, peg::one<'#'>> {};
struct comment : peg::seq<comment_mark, blanks, text> {};
struct statement
    : peg::seq<
          field<Field::Word, peg::star<peg::sor<entity, peg::seq<peg::one<'#'>, rest>, peg::not_one<';'>>>>,
          peg::opt<peg::one<';'>>, text> {};
struct statement_end : peg::seq<blanks, peg::sor<peg::eof, comment_mark>> {};

struct header : peg::seq<key<"sequenceDiagram">, blanks, text> {};
struct front_matter : whole_line<exactly<"---">> {};
struct fence : peg::sor<exactly<"```">, exactly<"~~~">> {};
struct directive : exactly<"%%{"> {};
struct directive_end : peg::until<exactly<"}%%">> {};
struct description : peg::seq<key<"accDescr">, blanks, peg::one<'{'>> {};
struct description_end : peg::until<peg::one<'}'>> {};

struct shaft : peg::rep_min_max<1, 2, peg::one<'-'>> {};
struct head : peg::sor<exactly<">>">, exactly<"|\\">, exactly<"|/">, exactly<"\\\\">, exactly<"//">,
                       peg::one<'>', 'x', 'X', ')'>> {};
struct tail : peg::sor<exactly<"<<">, exactly<"/|">, exactly<"\\|">, exactly<"//">, exactly<"\\\\">> {};
struct centre : peg::opt<exactly<"()">, blanks> {};
struct arrow_start : peg::seq<centre, peg::sor<peg::seq<tail, shaft>, peg::seq<shaft, head>>> {};
struct arrow : peg::seq<centre, field<Field::Tail, peg::opt<tail>>, field<Field::Shaft, shaft>,
                        field<Field::Head, peg::opt<head>>, blanks, centre> {};

// A name may hold spaces and hyphens.
struct name_part : peg::not_one<'+', '<', '>', ':', ','> {};
struct name : peg::plus<peg::not_at<arrow_start>, name_part> {};
struct message : peg::seq<field<Field::Left, name>, peg::at<arrow_start>, arrow, peg::opt<peg::one<'+', '-'>>,
                          field<Field::Right, peg::plus<name_part>>, peg::one<':'>, text> {};

// A keyword before an arrow is a name.
template <Words... Texts>
using opening = peg::seq<field<Field::Word, key<Texts...>>, blanks, peg::not_at<arrow_start>>;

struct alias : peg::seq<space, key<"as">, blanks> {};
struct settings : peg::seq<exactly<"@{">, peg::until<peg::one<'}'>>> {};
struct declared
    : peg::plus<peg::not_at<peg::sor<alias, comment_mark>>, peg::not_one<'<', '>', ':', ',', '@'>> {};
struct participant
    : peg::seq<peg::opt<field<Field::Marks, key<"create">>, space>, opening<"participant", "actor">,
               field<Field::Name, declared>, peg::opt<settings>,
               peg::sor<peg::seq<alias, field<Field::Title, rest>>, statement_end>> {};
struct life_event
    : peg::seq<opening<"activate", "deactivate", "destroy">, field<Field::Name, declared>, statement_end> {};

struct fragment : peg::seq<opening<"alt", "opt", "loop", "par_over", "par", "break", "critical", "rect",
                                   "box", "else", "and", "option">,
                           text> {};
struct fragment_end : peg::seq<key<"end">, statement_end> {};

struct note
    : peg::seq<key<"note">, space, key<"left of", "right of", "over">,
               field<Field::Left, peg::plus<name_part>>,
               peg::opt<peg::one<','>, field<Field::Right, peg::plus<name_part>>>, peg::one<':'>, text> {};
struct wrap : peg::seq<peg::opt<peg::one<':'>>, key<"wrap", "nowrap">, peg::one<':'>, text> {};

struct layout
    : opening<"title", "accTitle", "accDescr", "autonumber", "links", "link", "properties", "details"> {};

}  // namespace nupi::grammar::mermaid
