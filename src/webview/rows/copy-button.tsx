import { useEffect, useState, type ReactNode } from 'react';
import { IconButton } from '../components/controls';
import { ask } from '../state/host';
import { attempt } from '../state/panel';
import { currentScope } from './current-scope';

const CONFIRMATION_MS = 2000;

interface Props {
  label: string;
  getText: () => string | Promise<string>;
}

export function CopyButton({ label, getText }: Props): ReactNode {
  const [isCopied, setCopied] = useState(false);

  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), CONFIRMATION_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);

  async function copy(): Promise<void> {
    await ask({ type: 'copy', scope: currentScope(), text: await getText() });
    setCopied(true);
  }

  return (
    <IconButton
      icon={isCopied ? 'check' : 'copy'}
      label={isCopied ? 'Copied' : label}
      onClick={() => attempt(copy())}
    />
  );
}
