// Another extension, which shows Quipu's open requests in the status bar.
/* global exports, require */
// eslint-disable-next-line @typescript-eslint/no-require-imports
const vscode = require('vscode');

exports.activate = async (context) => {
  const quipu = (await vscode.extensions.getExtension('quipu.quipu').activate()).getApi(1);
  const item = vscode.window.createStatusBarItem();

  async function show(folder) {
    const approvals = await quipu.approvals(folder);
    const calls = approvals.map(({ tool, argument }) => `${tool} of ${argument}`);
    item.text = `Reader sees ${calls.join(', ') || 'no request'}`;
    item.show();
  }

  context.subscriptions.push(
    item,
    quipu.onDidChange(({ folder }) => show(folder)),
  );
  await Promise.all((await quipu.rooms()).map(show));
};
