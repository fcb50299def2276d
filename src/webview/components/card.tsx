import type { ReactNode, Ref } from 'react';
import { Icon } from './controls';

interface Props {
  icon: string;
  title: string;
  tone?: 'plain' | 'attention' | 'error';
  /** Lets the card take the keyboard focus. */
  ref?: Ref<HTMLElement>;
  children: ReactNode;
}

export function Card({ icon, title, tone = 'plain', ref, children }: Props): ReactNode {
  return (
    <section
      ref={ref}
      tabIndex={ref ? -1 : undefined}
      className={`card ${tone}`}
      aria-label={title}
    >
      <h3 className="line">
        <Icon name={icon} />
        {title}
      </h3>
      {children}
    </section>
  );
}
