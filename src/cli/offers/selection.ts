import path from 'node:path';
import { pathBelow } from '../../policy/path-below';
import type { OfferSelection } from '../../room/offers/commands';
import { realPath } from '../../room/permissions/real-path';
import type { Context } from './action';

export async function selectionFor(context: Context, operands: string[]): Promise<OfferSelection> {
  const { room, flags, values } = context;
  const { offers, refused } = await room.run({ type: 'listOffers' });
  const given = values.get('member');
  const member = given === undefined ? undefined : fingerprintOf(context, given);
  const open = [...offers, ...refused].filter((each) => (member ?? each.member) === each.member);
  const paths = pathsAmong(open, operands, context.folder, 'Nothing is offered');
  return { member, paths, replaces: flags.has('replace') };
}

/** The paths that the operands name, as files or by a folder. Undefined without operands. */
export function pathsAmong(
  items: { path: string }[],
  operands: string[],
  folder: string,
  complaint: string,
): string[] | undefined {
  const known = [...new Set(items.map((item) => item.path))];
  const found = operands.flatMap((operand) => {
    const name = pathBelow(realPath(folder), path.resolve(realPath(process.cwd()), operand));
    const within = known.filter(
      (each) => name !== undefined && (name === '' || `${each}/`.startsWith(`${name}/`)),
    );
    // A refused path may lead anywhere, and goes by its spelling.
    const matches = name === undefined ? known.filter((each) => each === operand) : within;
    if (matches.length === 0) {
      throw new Error(`${complaint} in "${operand}".`);
    }
    return matches;
  });
  return operands.length > 0 ? [...new Set(found)] : undefined;
}

function fingerprintOf({ room }: Context, given: string): string {
  const members = room.view.members?.members ?? [];
  const wanted = given.toLowerCase();
  // A member may be named like another's fingerprint.
  const byKey = members.filter(({ home }) => home === wanted);
  const [member, namesake] =
    byKey.length > 0 ? byKey : members.filter(({ name }) => name.toLowerCase() === wanted);
  if (!member) {
    throw new Error(`This room has no member "${given}". "quipu team" lists them.`);
  }
  if (namesake) {
    throw new Error(`Several members are called "${given}". Give a fingerprint from "quipu team".`);
  }
  return member.home;
}
