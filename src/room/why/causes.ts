import { describeCall } from '../../ledger/call-name';
import type { Edit } from '../../ledger/files/parts';
import { pathOfArtifact } from '../../ledger/files/patches';
import { foldAll } from '../../ledger/folds/fold';
import { nameGuest } from '../../ledger/folds/guest-words';
import { compare, positionOf } from '../../ledger/folds/order';
import { toolFold } from '../../ledger/folds/tool';
import { firedMessage } from '../../ledger/folds/watch-rows';
import { readAll } from '../../ledger/reader';
import { understand, type Entry, type Interaction } from '../../ledger/record';
import type { Patch } from '../../ledger/verbs';
import { reasonsFor, why } from '../../ledger/why';
import { PLACES } from '../story/places';
import type { Names } from './names';
import { describeStrandEdit, describeTrigger } from './rig-sentences';
import type { Sources } from './sources';
import type { Step } from './views';

/** The call that made an edit, what let that call through, and the prompts behind it. */
export async function causesOf(sources: Sources, names: Names, edit: Edit): Promise<Step[]> {
  const { entries, missing } = await why(sources.store, edit.hash);
  const chain = inReadingOrder(entries, edit.hash);
  const steps = await callSteps(sources, names, edit, chain);
  for (const entry of chain.slice(1)) {
    const ofRig = await rigSteps(sources, names, entry, chain);
    steps.push(...(ofRig ?? (await promptSteps(names, entry, chain))));
  }
  const gap: Step = { kind: 'note', sentence: 'Some records that led to it are missing.' };
  return missing.length > 0 ? [...steps, gap] : steps;
}

/** Each cause is followed to its end before the next, so that a message is next to its own prompt. */
function inReadingOrder(entries: Entry[], start: string): Entry[] {
  const unread = new Map(entries.map((entry) => [entry.hash, entry]));
  const chain: Entry[] = [];
  const due = [start];
  for (let hash = due.pop(); hash !== undefined; hash = due.pop()) {
    const entry = unread.get(hash);
    if (entry) {
      unread.delete(hash);
      chain.push(entry);
      const causes = reasonsFor(entry).flatMap((cause) => unread.get(cause) ?? []);
      // What the owner said when a held message went on did not ask for anything in it.
      const isRelease = entry.verb === 'mail.released';
      const reasons = causes.filter(({ verb }) => !isRelease || verb === 'mail.sent');
      due.push(...reasons.sort((a, b) => a.time - b.time).map((cause) => cause.hash));
    }
  }
  return chain;
}

async function callSteps(
  { store, checkouts }: Sources,
  names: Names,
  edit: Edit,
  chain: Entry[],
): Promise<Step[]> {
  const id = edit.patch.call;
  const records = id === undefined ? [] : await readAll(store, { artifacts: [id] });
  const [request] = records;
  const call = foldAll(toolFold, records)?.call;
  if (!request || !call) {
    return [];
  }
  const row = rowOf(request, chain);
  const sentence = `${names.of(edit)} called ${describeCall(call, checkouts.root)}.`;
  // After a restart, the approval is that of the same call in an earlier turn.
  const earlier = chain
    .filter(({ hash }) => records.some(({ caused_by }) => caused_by.includes(hash)))
    .flatMap((entry) => understand(entry) ?? []);
  return [
    { kind: 'call', sentence, record: positionOf(request), row },
    { kind: 'approval', ...approvalAmong(names, [...records, ...earlier]), row },
  ];
}

function approvalAmong(names: Names, records: Interaction[]): Pick<Step, 'sentence' | 'record'> {
  const bypass = records.find((record) => record.verb === 'tool.bypassed');
  if (bypass) {
    const { verdict, rule } = bypass.patch;
    const sentence = `It ran without passing the gate. The rules say ${verdict}: ${rule}.`;
    return { sentence, record: positionOf(bypass) };
  }
  const approval = records.find((record) => record.verb === 'tool.approved');
  if (approval) {
    const sentence = `${names.of(approval)} allowed it ${PLACES[approval.patch.place]}.`;
    return { sentence, record: positionOf(approval) };
  }
  const ruling = records.findLast((record) => record.verb === 'tool.classified');
  return ruling?.patch.verdict === 'allow'
    ? { sentence: `A rule allowed it: ${ruling.patch.rule}.`, record: positionOf(ruling) }
    : { sentence: 'No approval of it is recorded.' };
}

/** From a knot's prompt to its strand, and to who changed that. Undefined for any other record. */
async function rigSteps(
  sources: Sources,
  names: Names,
  entry: Entry,
  chain: Entry[],
): Promise<Step[] | undefined> {
  const record = understand(entry);
  const step = { kind: 'prompt', record: positionOf(entry) } as const;
  if (record?.verb === 'turn.prompted' && record.patch.own?.strand) {
    const sentence = `The rig prompted the knot ${await names.ofAgentIn(entry.channel)}:`;
    return [{ ...step, sentence, quote: record.patch.own.text, row: rowOf(entry, chain) }];
  }
  if (record?.verb === 'strand.queued') {
    return [{ ...step, sentence: describeTrigger(names, record, sources.checkouts.root) }];
  }
  if (record?.verb === 'rig.enabled') {
    const sentence = `${names.of(entry)} had enabled the rig "${record.patch.rig}".`;
    return [{ ...step, kind: 'approval', sentence }];
  }
  const isOfStrand = chain.some(
    ({ verb, caused_by }) => verb === 'strand.queued' && caused_by.includes(entry.hash),
  );
  if (record?.verb === 'workspace.edit' && isOfStrand) {
    const path = pathOfArtifact(entry.target.artifact);
    const sentence = describeStrandEdit(names, record, path);
    const calls = await callSteps(sources, names, record, chain);
    return [{ ...step, kind: 'edit', sentence, path }, ...calls];
  }
  return undefined;
}

/** Anything at which the chain ends is a prompt, even if this version has no words for it. */
async function promptSteps(names: Names, entry: Entry, chain: Entry[]): Promise<Step[]> {
  const record = understand(entry);
  const { verb, channel } = entry;
  const step = { kind: 'prompt', record: positionOf(entry) } as const;
  if (entry.unverified) {
    return [{ ...step, kind: 'note', sentence: 'A record that led to it is unverified now.' }];
  }
  if (record?.verb === 'turn.prompted' && record.patch.own?.watches) {
    const { from = '', text: quote } = firedMessage(record.patch.own.watches);
    return [{ ...step, sentence: `${from} fired:`, quote, row: rowOf(entry, chain) }];
  }
  if (record?.verb === 'watch.armed') {
    const sentence = `${names.of(entry)} had armed the watch "${record.patch.name}":`;
    return [{ ...step, sentence, quote: record.patch.command, row: rowOf(entry, chain) }];
  }
  if (record?.verb === 'mail.sent') {
    const sentence = `${names.of(entry)} wrote to ${names.ofAgent(entry, record.patch.to)}:`;
    const call = chain.find(({ hash }) => entry.caused_by.includes(hash));
    const row = call && rowOf(call, chain);
    return [{ ...step, sentence, quote: record.patch.content, row }];
  }
  if (record?.verb === 'channel.message' || record?.verb === 'message.edited') {
    const isReplaced = chain.some(
      (other) => other.verb === 'message.edited' && other.caused_by.includes(entry.hash),
    );
    const { text, speaker, source, context }: Patch<'channel.message'> = record.patch;
    const who = speaker ? nameGuest(speaker) : names.of(entry);
    const where = source ? ` ${PLACES.discord}` : '';
    const sentence = `${who} asked ${await names.ofAgentIn(channel)}${where}:`;
    const row = rowOf(entry, chain);
    return [
      ...(isReplaced ? [] : [{ ...step, sentence, quote: text, row }]),
      ...(context
        ? [{ ...step, sentence: 'With it, the agent was told:', quote: context, row }]
        : []),
    ];
  }
  return reasonsFor(entry).length === 0
    ? [{ ...step, sentence: `It began with a record of ${names.of(entry)}: ${verb}.` }]
    : [];
}

/** A row begins with the first record of its call or message. */
function rowOf(entry: Entry, chain: Entry[]): Step['row'] {
  const id = entry.target.artifact;
  const [first = entry] = chain.filter(({ target }) => target.artifact === id).sort(compare);
  return { scope: entry.channel, id, position: positionOf(first) };
}
