import * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { setContext } from '../context-keys';
import type { Rooms } from '../rooms/rooms';
import { restoreViewSizes } from '../view-sizes';
import { Review, type ReviewAddress } from './review';

/** Holds the one review that a window shows, and keeps it current. */
export class Desk implements vscode.Disposable {
  readonly #changed = new Emitter<void>();
  readonly #listeners: vscode.Disposable;
  #review: Review | undefined;
  #watch: Disposable | undefined;

  constructor(
    private readonly rooms: Rooms,
    log: Log,
  ) {
    this.#listeners = vscode.Disposable.from(
      rooms.onNews(({ room, news }) => {
        if (news.type === 'fileChanged' && room === this.#review?.room) {
          this.#review.refresh([news.file]).catch((error: unknown) => {
            log.warn(`Cannot bring the review up to date: ${messageOf(error)}`);
          });
        }
      }),
      rooms.onDidChange(() => {
        if (this.#review && !rooms.all.includes(this.#review.room)) {
          this.close();
        }
      }),
    );
  }

  get review(): Review | undefined {
    return this.#review;
  }

  /** Fires when another review is shown, and when the one that is shown changes. */
  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  async show(address: ReviewAddress): Promise<Review> {
    const room = this.rooms.get(address.room);
    if (!room) {
      throw new Error('The folder of these changes is not open in this window.');
    }
    const review = this.#review?.isAt(address) ? this.#review : new Review(room, address.subject);
    this.#hold(review);
    try {
      await review.refresh();
    } catch (error) {
      if (review === this.#review) {
        this.close();
      }
      throw error;
    }
    return review;
  }

  close(): void {
    this.#hold(undefined);
  }

  dispose(): void {
    this.#listeners.dispose();
    this.#watch?.dispose();
  }

  #hold(review: Review | undefined): void {
    this.#watch?.dispose();
    this.#watch = review?.onDidChange(() => this.#changed.emit());
    const isClosing = this.#review !== undefined && review === undefined;
    this.#review = review;
    setContext('quipu.isReviewing', review !== undefined);
    if (isClosing) {
      void restoreViewSizes();
    }
    this.#changed.emit();
  }
}
