import { describeCall } from '../../../ledger/call-name';
import { approvalOf } from '../../../ledger/folds/approval';
import type { Approval, Settlement } from '../../../ledger/folds/rows';
import { readAll } from '../../../ledger/reader';
import type { Body } from '../../delivery/contract';
import type { Answer } from '../../interactions';
import type { BridgeParts } from '../../parts';
import type { Action } from '../action';
import { askerOf } from '../asker';
import type { CardKind, Filled, Form, OpenCard } from '../kind';
import { originsIn, routeOf } from '../origin';
import { approvalCard, outcomeOf, REASON, reasonForm } from './card';

/** The room's requests for permission. */
export class ApprovalCards implements CardKind {
  readonly name = 'approval';
  readonly #originOf: ReturnType<typeof originsIn>;

  constructor(private readonly parts: BridgeParts) {
    this.#originOf = originsIn(parts.ledger);
  }

  open(): Promise<OpenCard[]> {
    const { approvals, folder } = this.parts.view();
    return Promise.all(
      approvals.map(async (approval) => {
        const { id, scope, call } = approval;
        const origin = await this.#originOf(approval);
        return {
          id,
          scope,
          turn: origin.turn,
          causes: origin.causes,
          revision: id,
          route: routeOf(this.parts, scope, origin),
          asks: describeCall(call, folder),
          draw: () => this.#draw(approval),
        };
      }),
    );
  }

  async closed(id: string): Promise<Body | undefined> {
    const approval = await this.#read(id);
    return approval?.settlement ? this.#draw(approval) : undefined;
  }

  formFor({ id, verb }: Action): Form | undefined {
    const isOpen = this.parts.view().approvals.some((approval) => approval.id === id);
    return verb === 'explain' && isOpen ? reasonForm(id) : undefined;
  }

  async act({ id, verb }: Action, filled: Filled): Promise<Answer | undefined> {
    if (verb !== 'allow' && verb !== 'deny') {
      const settlement = (await this.#read(id))?.settlement;
      return settlement && staleAnswer(settlement);
    }
    const { settlement, isStale } = await this.parts.room.run({
      type: 'settle',
      approval: id,
      decision: verb,
      place: 'discord',
      reason: filled.get(REASON)?.[0],
    });
    return isStale ? staleAnswer(settlement) : undefined;
  }

  async #draw(approval: Approval): Promise<Body> {
    const { parts } = this;
    const { prompter } = await this.#originOf(approval);
    return approvalCard(approval, {
      asker: askerOf(parts, approval.scope, prompter),
      ownerId: parts.settings.ownerId,
      folder: parts.view().folder,
    });
  }

  async #read(id: string): Promise<Approval | undefined> {
    const { store, home } = this.parts.ledger;
    return approvalOf(await readAll(store, { home, artifacts: [id] }));
  }
}

function staleAnswer(settlement: Settlement): Answer {
  return {
    content: `This request was already settled, so nothing changed.\n${outcomeOf(settlement)}`,
  };
}
