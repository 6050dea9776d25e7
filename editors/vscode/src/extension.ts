import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("fsm.restartServer", restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("fsm.path")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

async function restart(): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration("fsm").get("path", "fsm");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "fsm" }));
  // Started in the workspace, Windows would run an `fsm.exe` that merely lies there.
  const server = { command, args: ["lsp"], options: { cwd: __dirname } };
  client = new LanguageClient("fsm", "FSM charts", server, { documentSelector });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(
      `Cannot run "${command} lsp". Install the fsm command, or set fsm.path to where it is.`,
    );
  }
}
