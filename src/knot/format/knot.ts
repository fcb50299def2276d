import path from 'node:path';
import { eventFolder } from '../output/layout';
import type { Knot, Parsed, RigPlace } from './definitions';
import { Frontmatter } from './frontmatter';

/** What each key is for. */
export const KNOT_KEYS = {
  name: 'The id of the knot, which also names its tie-off.',
  'agent-profile-ref': 'The profile that runs it: the name of a file in profiles/, without ".md".',
  'strand-dir': 'The folder to watch, or event:<producer>:<EventId>.',
  'git-versioned': 'Whether a successful run is committed. The default is true.',
  'event-description': 'Tells the producer when to send the event that this knot waits for.',
};

const RETIRED: Record<string, string> = {
  'agent-config':
    'Move its provider and model to a file in profiles/, and name that in "agent-profile-ref".',
  'prompt-template': 'Move its instructions below the frontmatter, where the prompt now is.',
  'listens-for': 'Subscribe with strand-dir: "event:<producer>:<EventId>".',
};

/** Neither these nor control characters can be part of a file's name on every system. */
const UNFIT = /[\\/:*?"<>|\p{Cc}]|^\.\.?$/u;

export function parseKnot(file: string, text: string, place: RigPlace): Parsed<Knot> {
  // In double quotes, YAML would take the backslashes of a Windows path for escapes.
  const slashed = text.replace(/^strand-dir *:.*/m, (line) => line.replaceAll('\\', '/'));
  const matter = new Frontmatter(file, slashed);
  const { problems, lines, body: prompt } = matter;
  if (!matter.isReadable) {
    return { problems };
  }
  checkKeys(matter);
  const loom = path.basename(path.dirname(file));
  const id = matter.required('name').normalize();
  const profile = matter.required('agent-profile-ref').replace(/\.md$/, '');
  for (const [key, value] of Object.entries({ name: id, 'agent-profile-ref': profile })) {
    if (UNFIT.test(value)) {
      matter.report('error', key, `"${key}" is part of a file’s name, so it cannot be "${value}".`);
    }
  }
  const source = sourceOf(matter, loom, place);
  const isVersioned = matter.flag('git-versioned') ?? true;
  matter.requireBody();
  const value = { id, loom, file, profile, ...source, isVersioned, prompt, lines };
  return matter.hasErrors ? { problems } : { value, problems };
}

function checkKeys(matter: Frontmatter): void {
  for (const key of matter.keys.filter((each) => !Object.hasOwn(KNOT_KEYS, each))) {
    if (Object.hasOwn(RETIRED, key)) {
      matter.report('error', key, `"${key}" is retired. ${RETIRED[key] ?? ''}`);
    } else if (key === 'tie-off-dir') {
      matter.report('warning', key, `"${key}" is retired: tie-offs go to tie-offs/. Remove it.`);
    } else {
      const known = Object.keys(KNOT_KEYS).join(', ');
      matter.report('warning', key, `"${key}" is ignored. A knot has the keys ${known}.`);
    }
  }
}

function sourceOf(
  matter: Frontmatter,
  loom: string,
  { root, folder, userHome }: RigPlace,
): Pick<Knot, 'strandFolder' | 'event'> {
  const given = matter.required('strand-dir');
  if (!/^event\s*:/i.test(given)) {
    const expanded = given.replace(/^~(?=\/|$)/, () => userHome);
    return { strandFolder: path.resolve(root, expanded) };
  }
  const [, producer = '', id = '', ...rest] = given.split(':').map((part) => part.trim());
  if (producer === '' || id === '' || rest.length > 0 || UNFIT.test(id)) {
    matter.report('error', 'strand-dir', 'A subscription has the form event:<producer>:<EventId>.');
  }
  const event = {
    producer: producer.normalize(),
    id,
    description: matter.text('event-description'),
  };
  return { strandFolder: eventFolder(folder, loom, id), event };
}
