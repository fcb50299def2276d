import { memo, useLayoutEffect, type HTMLAttributes, type ReactNode } from 'react';
import type { Row } from '../../ledger/folds/rows';
import type { AgentState } from '../../room/views';
import { AgentStatus } from '../components/agent-status';
import { PartBoundary } from '../components/boundary';
import type { ConversationScreen } from '../protocol';
import { ReplyActions } from '../rows/row-actions';
import { RowView } from '../rows/row-view';
import { useStore } from '../state/store';
import { isSaved } from '../state/transcript';
import type { Item } from './items';
import { PieceView } from './long-markdown';
import { sourceOf } from './pieces';
import type { Viewport } from './viewport';

interface Props {
  screen: ConversationScreen;
  viewport: Viewport;
}

/** The items in and near the view. */
export const ShownItems = memo(function ShownItems({ screen, viewport }: Props): ReactNode {
  const shown = useStore(viewport.shown);
  useLayoutEffect(() => viewport.settle());

  const render = (item: Item): ReactNode => (
    <div
      key={item.key}
      data-item={item.key}
      data-vscode-context={menuContextOf(item, screen)}
      tabIndex={-1}
      {...looksOf(item)}
    >
      <PartBoundary name="row" subject={item.row ?? screen}>
        {item.reply && item.part === 0 && !item.row?.isRewound && <ReplyActions id={item.id} />}
        {contentOf(item, screen)}
      </PartBoundary>
    </div>
  );
  return [...byRow(shown)].map(([id, items]) =>
    items[0].reply ? (
      <article key={id} aria-label="Reply" data-saved={isSaved(items[0].position)}>
        {items.map(render)}
      </article>
    ) : (
      render(items[0])
    ),
  );
});

/** What VS Code gives a command in the row's context menu. */
function menuContextOf({ row }: Item, { room }: ConversationScreen): string | undefined {
  const hasWords = row && row.kind !== 'ending' && row.kind !== 'rewind';
  return hasWords
    ? JSON.stringify({ webviewSection: 'quipuRow', room, hash: row.position.hash })
    : undefined;
}

function looksOf({ row, isLabelled }: Item): HTMLAttributes<HTMLElement> {
  if (!row?.isRewound) {
    return { className: 'item' };
  }
  const className = isLabelled ? 'item rewound labelled' : 'item rewound';
  return { className, role: 'group', 'aria-label': 'Rewound' };
}

function contentOf(item: Item, screen: ConversationScreen): ReactNode {
  const { row, reply, isLatest = false, isWordless = false } = item;
  const { scope, hasTurn, agent, activity } = screen.conversation;
  const isStreaming = isLatest && (screen.host ? activity !== 'idle' : hasTurn);
  if (reply) {
    return <PieceView text={sourceOf(reply.piece, reply.definitions)} isStreaming={isStreaming} />;
  }
  if (!row) {
    return <AgentStatus screen={screen} />;
  }
  // An obstacle has its own card, with its own Retry.
  const mayRetry = isLatest && !hasTurn && agent.state !== 'blocked' && agent.state !== 'starting';
  return (
    <RowView
      row={withoutEcho(row, isLatest ? agent : undefined)}
      scope={scope}
      folder={screen.folder}
      isStreaming={isStreaming}
      mayRetry={mayRetry}
      isWordless={isWordless}
      member={screen.host?.name}
    />
  );
}

/** The card that asks the user to sign in gives the cause, right below the turn that it failed. */
function withoutEcho(row: Row, agent: AgentState | undefined): Row {
  const obstacle = agent?.state === 'blocked' ? agent.obstacle : undefined;
  return row.kind === 'ending' && obstacle?.kind === 'signedOut' && obstacle.message === row.detail
    ? { ...row, detail: undefined }
    : row;
}

function byRow(items: Item[]): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(item.id);
    groups.set(item.id, group ? [...group, item] : [item]);
  }
  return groups;
}
