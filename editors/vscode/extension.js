// A manifest can name only an adapter inside the extension's own folder, so this finds the installed one.
const vscode = require("vscode");

exports.activate = (context) =>
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("rtdb", {
      createDebugAdapterDescriptor: () =>
        new vscode.DebugAdapterExecutable(vscode.workspace.getConfiguration("rtdb").get("path"), ["dap"]),
    }),
  );
