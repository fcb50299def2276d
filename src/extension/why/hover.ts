import * as vscode from 'vscode';
import type { LineAnswer, Step } from '../../room/why/views';
import { visibleText } from '../../webview/shared/visible-text';
import { describeAge } from '../history/age';
import { literalMarkdown } from '../literal-markdown';
import { roomAround } from '../rooms/room-around';
import type { Rooms } from '../rooms/rooms';
import { opening, withoutStop } from './words';

interface Answers {
  version: number;
  byLine: Map<number, Promise<LineAnswer>>;
}

/** The short form. It only asks a room that is open anyway, and each line only once. */
export class WhyHover implements vscode.HoverProvider, vscode.Disposable {
  #answers = new WeakMap<vscode.TextDocument, Answers>();
  readonly #registrations: vscode.Disposable;

  constructor(private readonly rooms: Rooms) {
    this.#registrations = vscode.Disposable.from(
      vscode.languages.registerHoverProvider({ scheme: 'file' }, this),
      rooms.onNews(({ news }) => {
        // For every file: through a link or a rename, an answer may rest on one of another name.
        if (news.type === 'fileChanged') {
          this.#answers = new WeakMap();
        }
      }),
    );
  }

  async provideHover(
    document: vscode.TextDocument,
    { line }: vscode.Position,
  ): Promise<vscode.Hover | undefined> {
    const answer = await this.#answerFor(document, line + 1)?.catch(() => undefined);
    // That nothing is known of a line is not worth a hover.
    return answer?.steps[0]?.kind === 'edit'
      ? new vscode.Hover(shortForm(answer.steps), document.lineAt(line).range)
      : undefined;
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  #answerFor(document: vscode.TextDocument, line: number): Promise<LineAnswer> | undefined {
    const status = roomAround(this.rooms, document.fileName)?.status;
    if (status?.state !== 'open') {
      return undefined;
    }
    const { version, uri } = document;
    const known = this.#answers.get(document);
    const answers: Answers = known?.version === version ? known : { version, byLine: new Map() };
    const answer =
      answers.byLine.get(line) ??
      status.client.run({ type: 'whyLine', file: uri.fsPath, line, text: document.getText() });
    answers.byLine.set(line, answer);
    this.#answers.set(document, answers);
    return answer;
  }
}

/** Who wrote it, the prompt at the far end of the chain, and who touched it last. */
function shortForm(steps: Step[]): vscode.MarkdownString {
  const prompt = steps.findLast(({ kind, isLater }) => kind === 'prompt' && !isLater);
  const paragraphs = steps
    .filter((step) => step === prompt || ['edit', 'choice', 'note'].includes(step.kind))
    .flatMap(({ kind, sentence, quote, record }) => [
      literal(
        kind === 'edit' && record
          ? `${withoutStop(sentence)} · ${describeAge(record.time)}`
          : sentence,
      ),
      ...(quote ? [`> ${literal(quote)}`] : []),
    ]);
  return new vscode.MarkdownString(paragraphs.join('\n\n'));
}

function literal(text: string): string {
  return literalMarkdown(visibleText(opening(text)));
}
