import { memo, useSyncExternalStore, type ReactNode } from 'react';
import type { Usage } from '../../ledger/verbs';
import { transcriptStore } from '../state/panel';

const NEARLY_FULL = 85;

/** How full the agent's context is, and what the session has cost, as far as the agent says. */
export const Meter = memo(function Meter({ scope }: { scope: string }): ReactNode {
  // Only the usage is selected, so that streamed text renders nothing here.
  const usage = useSyncExternalStore(transcriptStore.subscribe, () => {
    const transcript = transcriptStore.get();
    return transcript?.scope === scope ? transcript.usage : undefined;
  });
  if (!usage) {
    return null;
  }
  return (
    <div className="usage small">
      {usage.size > 0 && <Context used={usage.used} size={usage.size} />}
      {usage.cost && <span title="Cost of the session so far">{formatCost(usage.cost)}</span>}
    </div>
  );
});

function Context({ used, size }: Pick<Usage, 'used' | 'size'>): ReactNode {
  const percent = Math.min(100, Math.round((used / size) * 100));
  const detail = `${used.toLocaleString('en')} of ${size.toLocaleString('en')} tokens`;
  return (
    <span
      className={percent >= NEARLY_FULL ? 'context nearly-full' : 'context'}
      role="meter"
      aria-label="Context used"
      aria-valuenow={percent}
      aria-valuetext={`${percent}%, ${detail}`}
      title={`Context: ${detail}`}
    >
      <svg viewBox="0 0 14 14" aria-hidden>
        <circle cx="7" cy="7" r="5.5" />
        <circle cx="7" cy="7" r="5.5" pathLength="100" strokeDasharray={`${percent} 100`} />
      </svg>
      {percent}%
    </span>
  );
}

function formatCost({ amount, currency }: NonNullable<Usage['cost']>): string {
  // `Intl` throws on anything but an ISO code, and an agent may count in credits.
  if (!/^[A-Za-z]{3}$/.test(currency)) {
    return `${amount.toLocaleString('en')} ${currency}`;
  }
  const digits = amount > 0 && amount < 0.01 ? { maximumSignificantDigits: 1 } : {};
  return amount.toLocaleString('en', { style: 'currency', currency, ...digits });
}
