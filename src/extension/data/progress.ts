import * as vscode from 'vscode';

export interface Job {
  signal: AbortSignal;
  /** `percent` is of the whole job. */
  report: (percent: number, message?: string) => void;
}

/** Shows a job in a notification, with a bar and a Cancel button. */
export async function withProgress<Result>(
  title: string,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    const canceller = new AbortController();
    token.onCancellationRequested(() => canceller.abort(new vscode.CancellationError()));
    let shown = 0;
    return work({
      signal: canceller.signal,
      report(percent, message) {
        if (percent > shown) {
          progress.report({ increment: percent - shown, message });
          shown = percent;
        }
      },
    });
  });
}
