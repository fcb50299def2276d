import type { MessageBody } from './limits';
import type { Message } from './model';
import type { World } from './world';

type Allowed = NonNullable<MessageBody['allowed_mentions']>;

const EVERYBODY: Allowed = { parse: ['users', 'roles', 'everyone'], replied_user: true };

/** Whom a message pings. One that does not limit this pings all that it names, even in code. */
export function mentionsOf(
  world: World,
  { content, channel, replyTo }: Message,
  limit: Allowed | null | undefined,
): Message['mentions'] {
  const allowed = limit ?? EVERYBODY;
  const named = (pattern: RegExp, kind: 'users' | 'roles'): string[] =>
    [...content.matchAll(pattern)]
      .map(([, id]) => id)
      .filter((id) => allowed.parse?.includes(kind) || allowed[kind]?.includes(id));
  const users = named(/<@!?(\d+)>/g, 'users').filter((id) => world.users.has(id));
  const answered = channel.messages.find(({ id }) => id === replyTo);
  if (answered && allowed.replied_user) {
    users.push(answered.author.id);
  }
  return {
    users: [...new Set(users)],
    roles: [...new Set(named(/<@&(\d+)>/g, 'roles'))],
    everyone: /@(everyone|here)/.test(content) && Boolean(allowed.parse?.includes('everyone')),
  };
}
