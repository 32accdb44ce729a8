// Words, numbers, texts and punctuation. Each token takes the space and comments after it.
#pragma once

#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/utf8.hpp>
#include <utility>

#include "grammar/context.hpp"
#include "syntax/unicode.hpp"

namespace nupi::grammar {

// One character beyond ASCII that passes the test.
template <bool (*Test)(char32_t)>
struct wide : peg::any {
  template <class Input>
  static bool match(Input& in) {
    if (in.empty() || in.peek_uint8() < 0x80) return false;
    const Character next = first_character({in.current(), in.size()});
    if (!Test(next.code)) return false;
    in.bump(next.size);
    return true;
  }
};

struct line_start : peg::success {
  template <class Input>
  static bool match(Input& in) {
    const char* start = in.current();
    while (start != in.begin() && (start[-1] == ' ' || start[-1] == '\t')) --start;
    return start == in.begin() || start[-1] == '\n' || start[-1] == '\r';
  }
};

template <Words Text, std::size_t... I>
peg::string<Text.letters[I]...> spell(std::index_sequence<I...>);
template <Words Text>
using exactly = decltype(spell<Text>(std::make_index_sequence<Text.letters.size() - 1>{}));

struct line_comment : peg::seq<exactly<"//">, peg::star<peg::not_one<'\n', '\r'>>> {};
struct block_comment : peg::seq<exactly<"/*">, peg::until<exactly<"*/">>> {};
struct comment : peg::sor<line_comment, block_comment> {};
struct gap : peg::seq<peg::star<peg::space>, peg::star<comment, peg::star<peg::space>>> {};

template <class... Rules>
using token = peg::seq<Rules..., gap>;
template <Words Text>
using sign = token<exactly<Text>>;

struct letter : peg::sor<peg::identifier_first, wide<is_letter>> {};
struct word_part : peg::sor<peg::identifier_other, wide<continues_identifier>> {};
struct word_end : peg::not_at<peg::sor<word_part, peg::one<'\''>>> {};
template <Words... Texts>
using word = peg::seq<peg::sor<exactly<Texts>...>, word_end>;
template <Words Text>
using keyword = token<word<Text>>;

struct reserved : peg::sor<word<"def", "new", "tau", "after", "draw", "if", "then", "else", "let", "in">,
                           word<"par", "sum", "and", "or", "not", "div", "true", "false", "now">,
                           exactly<"ν">, exactly<"τ">> {};
struct any_word : peg::seq<letter, peg::star<word_part>, peg::star<peg::one<'\''>>> {};
struct identifier : peg::seq<peg::not_at<reserved>, any_word> {};

// Words that, on one line, can only begin a declaration.
struct blanks : peg::star<peg::blank> {};
struct declaration_start
    : peg::sor<
          peg::seq<peg::rep_max<2, word<"override", "idle">, blanks>, word<"def">, gap, any_word>,
          peg::seq<peg::opt<word<"override">, blanks>, word<"param", "fun", "chan", "property", "measure">,
                   blanks, identifier, blanks, peg::one<'=', ':', '(', '@'>>,
          peg::seq<word<"observe", "fairness">, blanks, identifier>,
          peg::seq<word<"agent", "scheme">, blanks, identifier, gap, peg::one<'{'>>,
          peg::seq<word<"import", "test">, blanks, peg::one<'"'>>> {};

// An unfinished declaration must not take the first word of the next one for a name.
struct name : token<peg::not_at<line_start, declaration_start>, identifier> {};
struct binder : peg::seq<name> {};

struct digits : peg::plus<peg::digit> {};
struct fraction : peg::seq<peg::one<'.'>, digits> {};
struct exponent : peg::seq<peg::one<'e', 'E'>, peg::opt<peg::one<'+', '-'>>, digits> {};
struct numeral : peg::seq<digits, peg::opt<fraction>, peg::opt<exponent>> {};
struct number : token<numeral> {};
template <Words Digits>
using whole = peg::seq<exactly<Digits>, peg::not_at<peg::sor<peg::digit, fraction, exponent>>>;

struct text_part
    : peg::sor<peg::seq<peg::one<'\\'>, peg::not_one<'\n', '\r'>>, peg::not_one<'"', '\n', '\r'>> {};
struct quoted : peg::seq<peg::one<'"'>, peg::star<text_part>, peg::one<'"'>> {};
struct text : token<quoted> {};

struct comma : sign<","> {};
struct dot : token<peg::one<'.'>, peg::not_at<peg::one<'.'>>> {};
struct equals : token<peg::one<'='>, peg::not_at<peg::one<'=', '>'>>> {};
struct defined_as : peg::sor<equals, sign<":=">> {};

template <class... Rules>
using parentheses = peg::seq<sign<"(">, within<Scope::Brackets, Rules..., need<sign<")">, "')'">>>;
template <class... Rules>
using square_brackets = peg::seq<sign<"[">, within<Scope::Brackets, Rules..., need<sign<"]">, "']'">>>;

// None or more items with commas between them, and then the closing bracket.
template <class Item, class Close, Words What>
using items_until = peg::sor<Close, peg::seq<peg::list<Item, comma>, need<Close, What>>>;
template <class Item>
using tuple_of = peg::seq<sign<"(">, within<Scope::Brackets, items_until<Item, sign<")">, "',' or ')'">>>;

// What error recovery passes over on its way to the next declaration.
struct debris : peg::sor<comment, quoted, peg::seq<exactly<"/*">, peg::star<peg::any>>, any_word, peg::any> {
};

}  // namespace nupi::grammar
