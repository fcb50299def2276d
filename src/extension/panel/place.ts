import type { Address } from '../rooms/address';

/** Where a conversation can be shown: the side panel, or an editor tab. */
export interface Place {
  /** The conversation that it has, whether or not it is visible. */
  readonly shown: Address | undefined;
  readonly isVisible: boolean;
}

export interface PlaceListener {
  /** `shown` or `isVisible` may have changed. */
  onChange(): void;
  /** This place has the focus, which the editor may have put there unasked. */
  onFocus(place: Place): void;
  /** The user has turned to this place. */
  onUse(place: Place): void;
}
