// The grammar, read by VS Code's own tokenizer.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const wasm = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(wasm).then(() => oniguruma),
  loadGrammar: async () => JSON.parse(fs.readFileSync(path.join(__dirname, "pi.tmLanguage.json"), "utf8")),
});

/**
 * The text of each token whose scope starts with `scope`, joined by spaces.
 * @param {string} text
 * @param {string} scope
 * @returns {Promise<string>}
 */
async function marked(text, scope) {
  const grammar = await registry.loadGrammar("source.pi");
  assert(grammar);
  let state = textmate.INITIAL;
  const found = [];
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    for (const { scopes, startIndex, endIndex } of tokens) {
      if (scopes.at(-1)?.startsWith(scope)) found.push(line.slice(startIndex, endIndex));
    }
  }
  return found.join(" ");
}

/** @type {[text: string, scope: string, tokens: string][]} */
const CASES = [
  ["idle def 问候(信道) = 信道(x').回答<x'>", "entity.name.function", "问候"],
  ["def A = 信道(x').回答[1]⟨x'⟩ | [a < b]0", "variable.other.channel", "回答"],
  ["def A = (νx) τ.new y in newer<> | 甲new<> | in'<>", "keyword.control", "ν τ new in"],
  ["fun f(xs) = [x for x in xs] def A = for<>", "keyword.control", "for in"],
  ["def A = par i in 0..N: tau@1e-3.x1<>", "constant.numeric", "0 1e-3"],
  ['def A = c<"// \\" no"> /* a\nb */ // c', "comment", "/*  a b  */ // c"],
  ["param 数量 = 2 def A = param<> | idle().import<>", "storage", "param def"],
  ["property 安全 = AG not at A\n  or done\ndef B = done<>.at<>", "keyword.other", "AG at done"],
  ['property p = done\ntest "t" { expect done<> }', "keyword.other", "done expect"],
  ["agent 甲 {\n inputs a\n idle state 等 = state<>\n}\ndef A = inputs", "storage", "agent idle state def"],
  ["agent 甲 { inputs a behaviour setup<version> }\ndef A = inputs", "keyword.other", "inputs behaviour"],
  ['test "t" { any order { send wait<> } within 1 } def A = run', "keyword.other", "any order send within"],
];

for (const [text, scope, tokens] of CASES) {
  test(`${scope} in ${JSON.stringify(text)}`, async () => assert.equal(await marked(text, scope), tokens));
}
