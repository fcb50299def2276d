import { groupBy } from '../../common/group-by';
import { approvalOf, SETTLING_VERBS } from '../../ledger/folds/approval';
import { foldAll } from '../../ledger/folds/fold';
import { QUESTION_CLOSERS, questionFold } from '../../ledger/folds/question';
import {
  agentFold,
  scopeFold,
  type AgentProfile,
  type ScopeState,
} from '../../ledger/folds/roster';
import { TURN_CLOSERS, TURN_OPENERS, turnFold, type TurnState } from '../../ledger/folds/turn';
import { signerOf } from '../../ledger/members/roles';
import type { Interaction } from '../../ledger/record';
import type { Verb } from '../../ledger/verbs';

export const STANDING_VERBS: Verb[] = [
  'agent.identity',
  'agent.removed',
  'scope.opened',
  'scope.titled',
  'scope.archived',
];

export const OPEN_THINGS: { verbs: Verb[]; unless: Verb[] }[] = [
  { verbs: TURN_OPENERS, unless: TURN_CLOSERS },
  { verbs: ['tool.asked'], unless: SETTLING_VERBS },
  { verbs: ['question.asked'], unless: QUESTION_CLOSERS },
];

export type Hosted<Thing> = Thing & { home: string };

/** What a member's conversation is busy with. */
export type OpenThing =
  { kind: 'turn'; scope: string; turn: TurnState } | { kind: 'approval' | 'answer'; scope: string };

/** Members' agents, conversations and open things. The maps are by artifact. */
export class PeerFolds {
  /** Every home that runs a knot has its agent, under the same id. */
  readonly agents = new Map<string, Hosted<AgentProfile>[]>();
  readonly scopes = new Map<string, Hosted<ScopeState>>();
  readonly open = new Map<string, Hosted<OpenThing>>();

  constructor(private readonly home: string) {}

  /** This home's own backup stays an import, although the database has it too. */
  isOfMember(record: Interaction): boolean {
    return record.synced === true && !(record.importedFirst && signerOf(record) === this.home);
  }

  /** Takes all the records of an artifact. */
  refold(artifact: string, all: Interaction[]): void {
    const records = all.filter((record) => this.isOfMember(record));
    const home = records[0] ? signerOf(records[0]) : '';
    const put = <Thing>(map: Map<string, Hosted<Thing>>, thing: Thing | undefined): void => {
      if (thing) {
        map.set(artifact, { ...thing, home });
      } else {
        map.delete(artifact);
      }
    };
    const scope = foldAll(scopeFold, records);
    const agents = [...groupBy(records, signerOf)].flatMap(([host, own]) => {
      const agent = foldAll(agentFold, own);
      return agent ? { ...agent, home: host } : [];
    });
    // Only an artifact's name is checked for intrusion, so what it describes must bear that name.
    put(this.scopes, scope && artifact === `scope:${scope.scope}` ? scope : undefined);
    if (artifact.startsWith('agent:')) {
      this.agents.set(
        artifact,
        agents.filter(({ identity }) => artifact === `agent:${identity.id}`),
      );
    }
    put(this.open, openThingOf(records));
  }
}

function openThingOf(records: Interaction[]): OpenThing | undefined {
  const turn = foldAll(turnFold, records);
  if (turn && !turn.end) {
    return { kind: 'turn', scope: turn.scope, turn };
  }
  const approval = approvalOf(records);
  if (approval && !approval.settlement) {
    return { kind: 'approval', scope: approval.scope };
  }
  const question = foldAll(questionFold, records);
  return question?.status === 'open' ? { kind: 'answer', scope: question.scope } : undefined;
}
