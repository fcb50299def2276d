import type { Layout } from './layout';

/** The elements of the items that are in the page, in order. */
export function itemElements(within: Element): HTMLElement[] {
  return [...within.querySelectorAll<HTMLElement>('[data-item]')];
}

/**
 * The list's side of the DOM. Items lie in normal flow, so that the pieces of a reply can share
 * one article, and a margin stands in for each run of items that is not mounted.
 */
export class Mounted {
  readonly #resizes: ResizeObserver;
  #elements = new Map<string, HTMLElement>();
  #focused: { control: Element; item: HTMLElement | null } | undefined;

  constructor(
    readonly scroller: HTMLElement,
    private readonly content: HTMLElement,
    onResize: () => void,
  ) {
    this.#resizes = new ResizeObserver(onResize);
    this.#resizes.observe(scroller);
    content.addEventListener('focusin', this.#noteFocus);
  }

  /** Call after each render. */
  refresh(): void {
    const gone = new Set(this.#elements.values());
    this.#elements = new Map();
    for (const element of itemElements(this.content)) {
      this.#elements.set(element.dataset.item ?? '', element);
      if (!gone.delete(element)) {
        this.#resizes.observe(element);
      }
    }
    gone.forEach((element) => this.#resizes.unobserve(element));
    this.#rescueFocus();
  }

  elementOf(key: string): HTMLElement | undefined {
    return this.#elements.get(key);
  }

  /** Tells the layout each item's height, then puts each item where the layout has it. */
  arrange(layout: Layout, indexes: Map<string, number>): void {
    for (const [key, element] of this.#elements) {
      layout.setHeight(key, element.getBoundingClientRect().height);
    }
    let bottom = 0;
    for (const [key, element] of this.#elements) {
      const index = indexes.get(key);
      if (index !== undefined) {
        element.style.marginTop = `${layout.topOf(index) - bottom}px`;
        bottom = layout.topOf(index + 1);
      }
    }
    this.content.style.height = `${layout.height}px`;
  }

  /** The items that hold the focus or some of the selection, which unmounting would lose. */
  keysInUse(): string[] {
    const selection = document.getSelection();
    const selected = selection?.isCollapsed === false ? selection : undefined;
    return [...this.#elements]
      .filter(
        ([, element]) =>
          element.contains(document.activeElement) || selected?.containsNode(element, true),
      )
      .map(([key]) => key);
  }

  dispose(): void {
    this.#resizes.disconnect();
    this.content.removeEventListener('focusin', this.#noteFocus);
  }

  readonly #noteFocus = ({ target }: FocusEvent): void => {
    if (target instanceof Element) {
      this.#focused = { control: target, item: target.closest<HTMLElement>('[data-item]') };
    }
  };

  /** An answered request loses its buttons, which would leave the keyboard nowhere. */
  #rescueFocus(): void {
    if (this.#focused?.control.isConnected === false) {
      const { item } = this.#focused;
      this.#focused = undefined;
      if (document.hasFocus() && document.activeElement === document.body) {
        item?.focus({ preventScroll: true });
      }
    }
  }
}
