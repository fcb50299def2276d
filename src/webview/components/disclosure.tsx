import { useState, type ReactNode } from 'react';
import { Icon } from './controls';

interface Props {
  summary: ReactNode;
  /** Followed until the user chooses for themselves. */
  isOpenByDefault: boolean;
  children: ReactNode;
}

/** Unlike `<details>`, it renders nothing of its content while it is closed. */
export function Disclosure({ summary, isOpenByDefault, children }: Props): ReactNode {
  const [choice, setChoice] = useState<boolean>();
  const isOpen = choice ?? isOpenByDefault;
  return (
    <>
      <button
        type="button"
        className="summary line"
        aria-expanded={isOpen}
        onClick={() => setChoice(!isOpen)}
      >
        {summary}
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
      </button>
      {isOpen && <div className="details">{children}</div>}
    </>
  );
}
