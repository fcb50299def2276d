import type { ReactNode } from 'react';
import { FileLink } from '../rows/file-link';
import { placeOfLink } from './places';

const WEB_ADDRESS = /^(https?:\/\/|mailto:)/i;

/** A link of the agent's leads to the web, to a mail address or to a file. Any other is text. */
export function Link({ href = '', children }: { href?: string; children: ReactNode }): ReactNode {
  if (WEB_ADDRESS.test(href)) {
    return (
      <a href={href} title={href}>
        {children}
      </a>
    );
  }
  const place = placeOfLink(href);
  return place ? <FileLink place={place}>{children}</FileLink> : children;
}
