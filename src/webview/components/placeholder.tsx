import type { ReactNode } from 'react';
import { Icon } from './controls';

interface Props {
  icon: string;
  title: string;
  children: ReactNode;
}

/** Fills the panel when there is nothing to read. */
export function Placeholder({ icon, title, children }: Props): ReactNode {
  return (
    <div className="placeholder">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
