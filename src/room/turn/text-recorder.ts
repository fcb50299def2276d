import type { AgentEvent } from '../../agents/contract';
import { partOf } from '../../ledger/artifacts';
import { recordCitations } from '../knowledge/citations';
import type { LiveText } from '../live-text';
import type { TurnWriter } from './context';

/** Leaves time for the write itself within the one second that a crash may cost. */
const SEGMENT_MS = 750;

type Chunk = Extract<AgentEvent, { type: 'reply' | 'thought' | 'quote' }>;

const VERBS = { reply: 'turn.said', thought: 'turn.thought', quote: 'turn.quoted' } as const;

interface Block {
  artifact: string;
  type: Chunk['type'];
  messageId: string | undefined;
  text: string;
  recordedLength: number;
  saved: Promise<void>;
}

/** Records a turn's replies and thoughts in segments, and shares each chunk as it comes. */
export class TextRecorder {
  readonly #writer: TurnWriter;
  readonly #liveText: LiveText;
  #block: Block | undefined;
  #blockCount = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(writer: TurnWriter, liveText: LiveText) {
    this.#writer = writer;
    this.#liveText = liveText;
  }

  write(chunk: Chunk): void {
    if (chunk.text === '') {
      return;
    }
    const block = this.#blockFor(chunk);
    block.text += chunk.text;
    this.#liveText.set(block.artifact, block.text);
    if (block.recordedLength === 0) {
      // The first chunk is recorded at once, which fixes the row's place among the tool calls.
      this.#recordSegment(block);
    } else {
      this.#timer ??= setTimeout(() => this.#recordSegment(block), SEGMENT_MS);
    }
  }

  /** Records what is left of the present row. Later text starts a new one. */
  endBlock(): void {
    const block = this.#block;
    if (!block) {
      return;
    }
    this.#block = undefined;
    this.#recordSegment(block);
    if (block.type === 'reply') {
      recordCitations(this.#writer, block.text);
    }
    block.saved.then(
      () => this.#liveText.delete(block.artifact),
      // Until the ledger can be written again, the live copy is the only one to show.
      () => undefined,
    );
  }

  #blockFor({ type, messageId }: Chunk): Block {
    if (this.#block?.type !== type || this.#block.messageId !== messageId) {
      this.endBlock();
    }
    this.#block ??= {
      artifact: partOf(this.#writer.turn, 'text', ++this.#blockCount),
      type,
      messageId,
      text: '',
      recordedLength: 0,
      saved: Promise.resolve(),
    };
    return this.#block;
  }

  #recordSegment(block: Block): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const offset = block.recordedLength;
    if (offset === block.text.length) {
      return;
    }
    block.recordedLength = block.text.length;
    block.saved = this.#writer.append({
      author: this.#writer.agent,
      artifact: block.artifact,
      verb: VERBS[block.type],
      patch: { offset, text: block.text.slice(offset) },
      causes: [this.#writer.prompt],
    }).saved;
  }
}
