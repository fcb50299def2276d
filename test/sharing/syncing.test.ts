import { describe, expect, it } from 'vitest';
import { postgresForFile } from '../support/postgres';
import { until } from '../support/room';
import { sharedTeam } from '../support/shared-team';

const server = postgresForFile();

describe('a shared room', () => {
  it('carries a conversation to the other member by itself', async () => {
    const [ann, bob] = await sharedTeam(await server.newDatabase(), 'Ann', 'Bob');
    expect(bob.view.members).toMatchObject({ founder: ann.home, me: { standing: 'member' } });

    await (await ann.chat()).ask('say hello');

    await until(async () => (await bob.entries()).length === (await ann.entries()).length);
    expect(await bob.entries()).toEqual(await ann.entries());
    await until(() => [ann, bob].every(({ view }) => view.sharing.state === 'inSync'));
    expect([...ann.site.warnings, ...bob.site.warnings]).toEqual([]);
  });
});
