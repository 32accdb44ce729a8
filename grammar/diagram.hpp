// What the two notations for sequence diagrams share. Both are read a statement at a time, so each rule in
// plantuml.hpp and mermaid.hpp covers one line. The rules here are for the texts that nupi gives a meaning.
#pragma once

#include "grammar/token.hpp"

namespace nupi::grammar::diagram {

// The parts of a statement that a reader can ask for.
enum class Field : std::uint8_t { Word, Name, Title, Left, Right, Tail, Shaft, Head, Marks, Text, Count };

template <Field Which, class... Rules>
struct field : peg::seq<Rules...> {};

struct space : peg::plus<peg::blank> {};

// Keywords are written in any case, and with any space between their words.
template <Words Text, std::size_t... I>
std::conditional_t<
    ((Text.letters[I] == ' ') || ...),
    peg::seq<std::conditional_t<Text.letters[I] == ' ', space, peg::istring<Text.letters[I]>>...>,
    peg::istring<Text.letters[I]...>>
    spell_freely(std::index_sequence<I...>);
template <Words Text>
using any_case = decltype(spell_freely<Text>(std::make_index_sequence<Text.letters.size() - 1>{}));
template <Words... Texts>
using key = peg::sor<peg::seq<any_case<Texts>, peg::not_at<word_part>>...>;

struct rest : peg::star<peg::any> {};
using text = field<Field::Text, rest>;
template <class... Rules>
using whole_line = peg::seq<Rules..., blanks, peg::eof>;

struct plain_word : peg::seq<letter, peg::star<word_part>> {};
struct simple_name : peg::seq<peg::not_at<reserved>, plain_word> {};
// Get, or Client.Get.
struct proposition
    : peg::seq<peg::opt<peg::at<plain_word, peg::one<'.'>>, field<Field::Left, plain_word>, peg::one<'.'>>,
               field<Field::Name, simple_name>> {};

// One item of "set Get, Busy, clear Idle", and what follows it.
using verb = field<Field::Word, key<"set", "clear">>;
struct change : peg::seq<peg::opt<peg::at<verb, space, letter>, verb, space>, proposition, blanks,
                         peg::sor<peg::eof, peg::seq<peg::one<',', ';'>, blanks, text>>> {};
struct like_change : peg::seq<verb, space> {};

struct property
    : peg::seq<word<"property">, space, field<Field::Name, simple_name>, blanks, defined_as, text> {};
struct start_or_final : peg::seq<field<Field::Name, word<"Start", "Final">>, blanks,
                                 field<Field::Word, peg::one<'=', ':'>>, blanks, text> {};

// The next word, proposition or other character of a guard or a note.
struct piece
    : peg::seq<
          blanks,
          field<Field::Word, peg::sor<peg::seq<peg::at<plain_word, peg::one<'.'>, simple_name>, proposition>,
                                      plain_word, exactly<"&&">, exactly<"||">, peg::any>>,
          text> {};

// "3 times", "(1, 3)", "1..*" or "up to 3 times".
using least = field<Field::Left, digits>;
using most = field<Field::Right, peg::sor<digits, peg::one<'*'>>>;
struct through : peg::seq<blanks, peg::sor<peg::one<',', '-'>, exactly<"..">, key<"to">>, blanks> {};
struct at_most : peg::seq<field<Field::Word, key<"up to", "at most", "max">>, blanks, most> {};
struct bounds : whole_line<peg::opt<peg::one<'(', '['>>, blanks,
                           peg::sor<at_most, peg::seq<least, peg::opt<through, most>>>, blanks,
                           peg::opt<key<"times", "time", "x">>, blanks, peg::opt<peg::one<')', ']'>>> {};

}  // namespace nupi::grammar::diagram
