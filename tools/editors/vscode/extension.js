// Starts `nupi lsp`, which must be on the PATH, for .pi files.
const { LanguageClient } = require("vscode-languageclient/node");

const client = new LanguageClient("nupi", { command: "nupi", args: ["lsp"] }, { documentSelector: ["pi"] });

/** @returns {Promise<void>} */
exports.activate = () => client.start();

/** @returns {Promise<void>} */
exports.deactivate = () => client.stop();
