import { createElement, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { PageBoundary } from './components/boundary';

/** The editor does not count on a page's `load` either, and has shown the page by then. */
const LOAD_PATIENCE_MS = 1000;

/**
 * Renders a page once it has loaded. Until then the editor hides it and holds its messages, an icon
 * would make it wait for the font, and no field could take the focus.
 */
export function mount(page: ReactNode): void {
  const timer = setTimeout(render, LOAD_PATIENCE_MS);
  window.addEventListener('load', render);

  function render(): void {
    clearTimeout(timer);
    window.removeEventListener('load', render);
    const root = createRoot(document.getElementById('root') ?? document.body);
    root.render(createElement(PageBoundary, null, page));
  }
}
