// The lines of a PlantUML sequence diagram.
#pragma once

#include "grammar/diagram.hpp"

namespace nupi::grammar::plantuml {

using diagram::any_case, diagram::field, diagram::Field, diagram::key, diagram::space, diagram::text,
    diagram::whole_line;

struct begin : peg::seq<peg::one<'@', '\\'>, any_case<"startuml">> {};
struct end : peg::seq<peg::one<'@', '\\'>, any_case<"enduml">> {};

struct code : peg::plus<peg::sor<word_part, peg::one<'.', '@'>>> {};
struct quote : peg::utf8::one<U'"', U'“', U'”'> {};
struct unquoted : peg::plus<peg::not_at<quote>, peg::any> {};
struct quoted : peg::seq<quote, unquoted, quote> {};
struct as : peg::seq<blanks, key<"as">, blanks> {};
struct party : peg::sor<peg::seq<quoted, peg::opt<as, code>>, peg::seq<code, peg::opt<as, quoted>>> {};

// A party, split into the name that other lines use and the title that is drawn.
template <Field Which>
using label = peg::sor<peg::seq<quote, field<Which, unquoted>, quote>, field<Which, code>>;
struct naming
    : peg::sor<
          peg::seq<peg::at<code, as, quoted>, label<Field::Name>, as, label<Field::Title>>,
          peg::seq<peg::at<peg::sor<quoted, code>, as, code>, label<Field::Title>, as, label<Field::Name>>,
          label<Field::Name>> {};

struct colour : peg::seq<peg::one<'#'>, peg::plus<peg::sor<word_part, peg::one<'#', '/', '\\', '|', '-'>>>> {
};
struct stereotype : peg::seq<exactly<"<<">, peg::until<exactly<">>">>, peg::star<peg::one<'>'>>> {};
struct link : peg::seq<exactly<"[[">, peg::until<exactly<"]]">>> {};
struct order : peg::seq<key<"order">, blanks, peg::opt<peg::one<'-'>>, digits> {};
struct tag : peg::seq<peg::one<'$'>, code> {};
struct styling : peg::seq<peg::star<blanks, peg::sor<colour, stereotype, link, order, tag>>, blanks> {};

struct role
    : key<"participant", "actor", "boundary", "control", "entity", "database", "collections", "queue"> {};
struct participant
    : whole_line<
          peg::sor<peg::seq<field<Field::Word, key<"create">>, peg::opt<space, role, peg::at<space>>>, role>,
          blanks, naming, styling, peg::opt<field<Field::Marks, peg::one<'['>>>> {};
struct participant_end : whole_line<peg::until<peg::seq<peg::one<']'>, peg::eof>>> {};

struct beside : peg::opt<peg::one<'&'>, blanks> {};
struct anchor : peg::opt<peg::one<'{'>, code, peg::one<'}'>, blanks> {};
struct stroke : peg::sor<peg::rep_min_max<1, 2, peg::one<'/'>>, peg::rep_min_max<1, 2, peg::one<'\\'>>> {};
struct ornament : peg::one<'o', 'x', 'O', 'X'> {};
struct slope : peg::opt<peg::one<'('>, digits, peg::one<')'>> {};
struct tail
    : peg::seq<peg::opt<ornament>,
               peg::opt<peg::sor<peg::seq<peg::rep_min_max<1, 2, peg::one<'<'>>, peg::opt<peg::one<'_'>>>,
                                 stroke>>> {};
struct style : peg::seq<peg::one<'['>, peg::until<peg::one<']'>>> {};
struct dashes : peg::plus<peg::one<'-'>> {};
struct shaft : peg::sor<peg::seq<dashes, peg::opt<style, peg::opt<dashes>>>, peg::seq<style, dashes>> {};
struct head
    : peg::seq<peg::opt<peg::sor<peg::seq<peg::opt<peg::one<'_'>>, peg::rep_min_max<1, 2, peg::one<'>'>>>,
                                 stroke>>,
               peg::opt<ornament, peg::not_at<code>>> {};
struct arrow
    : peg::seq<field<Field::Tail, tail>, slope, field<Field::Shaft, shaft>, field<Field::Head, head>, slope> {
};

// An end with no party is the edge of the diagram.
struct edge : peg::one<'[', ']', '?'> {};
struct marks : peg::star<blanks, peg::one<'+', '-', '*', '!'>> {};
struct message
    : whole_line<beside, anchor, peg::opt<peg::sor<field<Field::Left, party>, edge>>, anchor, blanks, arrow,
                 blanks, peg::opt<peg::sor<field<Field::Right, party>, peg::seq<peg::not_at<link>, edge>>>,
                 anchor, field<Field::Marks, marks>, styling, peg::opt<peg::one<':'>, blanks, text>> {};
struct reply : peg::seq<beside, key<"return">, blanks, peg::opt<colour, space>, text> {};

struct life_event : whole_line<beside, field<Field::Word, key<"activate", "deactivate", "destroy">>,
                               peg::opt<blanks, field<Field::Left, party>>, styling> {};
struct short_life_event : whole_line<field<Field::Left, party>, blanks,
                                     field<Field::Word, peg::sor<exactly<"++">, exactly<"--">>>, styling> {};
struct autoactivate
    : whole_line<key<"autoactivate">, blanks, field<Field::Word, peg::opt<key<"on", "off">>>> {};

struct fragment : peg::seq<beside,
                           field<Field::Word, key<"alt", "opt", "loop", "par2", "par", "break", "critical",
                                                  "group", "partition", "else", "also">>,
                           peg::star<blanks, colour>, blanks, text> {};
// "group loop [3 times]" draws the same frame as "loop 3 times".
struct group_title : peg::seq<field<Field::Word, key<"alt", "opt", "loop", "par", "break", "critical", "neg",
                                                     "assert", "strict", "ignore", "consider", "ref">>,
                              blanks, peg::at<peg::sor<peg::eof, peg::one<'[', '(', '{'>>>, text> {};
struct box_end : whole_line<any_case<"end">, blanks, key<"box">> {};
struct fragment_end : key<"end"> {};

struct note_word : key<"note", "hnote", "rnote"> {};
struct parties : peg::list<party, peg::seq<blanks, peg::one<','>, blanks>> {};
struct next_party : peg::seq<field<Field::Left, party>, blanks, peg::opt<peg::one<','>, blanks>, text> {};
struct note_colour : peg::seq<colour, peg::star<peg::one<';'>, peg::plus<peg::not_one<' ', '\t'>>>> {};
struct note
    : whole_line<beside, peg::opt<peg::one<'/'>, blanks>, note_word, styling,
                 key<"left", "right", "over", "across", "accross", "top", "bottom">, blanks,
                 peg::opt<key<"of">, blanks>, peg::opt<field<Field::Left, parties>>, blanks,
                 peg::opt<note_colour>, styling, peg::opt<field<Field::Marks, peg::one<':'>>, blanks, text>> {
};
struct note_end : whole_line<any_case<"end">, blanks, note_word> {};

// Blocks of text or of styles, each with its last line.
struct placed : peg::opt<key<"left", "right", "center">, blanks> {};
struct text_block
    : whole_line<placed, field<Field::Word, key<"title", "header", "footer", "legend", "caption">>> {};
struct legend
    : whole_line<key<"legend">, peg::star<blanks, key<"left", "right", "center", "top", "bottom">>> {};
struct text_block_end
    : whole_line<any_case<"end">, blanks, key<"title", "header", "footer", "legend", "caption">> {};
struct style_block : any_case<"<style>"> {};
struct style_block_end : peg::until<any_case<"</style>">> {};
struct picture : peg::seq<key<"sprite">, peg::until<any_case<"<svg">>> {};
struct picture_end : peg::until<any_case<"</svg>">> {};
struct braced_block : key<"skinparam", "skinparamlocked", "sprite"> {};

struct layout
    : peg::sor<
          peg::seq<placed, key<"title", "header", "footer", "caption", "legend">>,
          key<"autonumber", "hide", "show", "skin", "scale", "newpage", "@newpage", "ignore newpage",
              "ignorenewpage", "autonewpage", "footbox", "box", "mainframe", "url", "rotate", "minwidth">,
          peg::seq<peg::one<'!'>, key<"pragma", "theme", "option">>,
          whole_line<key<"left to right", "top to bottom">, space, key<"direction">>,
          peg::seq<peg::sor<exactly<"==">, exactly<"...">, exactly<"…">, exactly<"||">>>,
          peg::seq<peg::one<'{'>, code, peg::one<'}'>, blanks, exactly<"<->">>> {};
struct reference : peg::seq<beside, key<"ref">> {};

}  // namespace nupi::grammar::plantuml
