// Starts `nupi lsp` for .pi files.
const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const command = workspace.getConfiguration("nupi").get("path", "nupi");
const client = new LanguageClient("nupi", { command, args: ["lsp"] }, { documentSelector: ["pi"] });

/** @returns {Promise<void>} */
exports.activate = () =>
  client.start().catch(() => {
    void window.showErrorMessage(`'${command}' did not start. Install nupi, or name it in the setting nupi.path.`);
  });

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => (client.isRunning() ? client.stop() : undefined);
