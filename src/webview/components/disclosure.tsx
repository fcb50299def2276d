import { useId, type ReactNode } from 'react';
import { useDisclosure } from '../state/disclosure';
import { Icon } from './controls';

interface Props {
  /** The id of its row, if it is one. */
  id?: string;
  summary: ReactNode;
  isOpenByDefault: boolean;
  children: ReactNode;
}

/** Unlike `<details>`, it renders nothing of its content while it is closed. */
export function Disclosure({ id, summary, isOpenByDefault, children }: Props): ReactNode {
  const ownId = useId();
  const [isOpen, toggle] = useDisclosure(id ?? ownId, isOpenByDefault);
  return (
    <>
      <button type="button" className="summary line" aria-expanded={isOpen} onClick={toggle}>
        {summary}
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
      </button>
      {isOpen && <div className="details">{children}</div>}
    </>
  );
}
