import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { agentNotes, notesUnaware, ownerNotes } from '../support/knowledge';
import { makeRepository, Member } from '../support/team';
import { Shell } from './shell';

test('serve says that an agent has changed the branch', async () => {
  const shell = new Shell();
  makeRepository(shell);
  execSync('git branch other', { cwd: shell.folder, env: shell.env });
  const run = shell.start('serve');
  await run.shows('Serving the room');

  await shell.quipu('ask', '--yes', 'run git checkout -q other');

  await run.shows(`has switched ${shell.folder} from `);
  expect(run.stderr).toMatch(/ to other\.$/m);
});

test('serve says once that notes clash, and when one is overridden', async () => {
  const shell = new Shell('--tools');
  const serve = shell.start('serve');
  await serve.shows('Serving the room');
  const room = await shell.join();
  const ada = await (await Member.add(room, 'Ada')).start();
  const bob = await (await Member.add(room, 'Bob')).start();

  const rival = () => agentNotes(bob, 'make test', { key: 'test' });
  await notesUnaware(ada, shell.file('go'), { body: 'yarn test', key: 'test' }, rival);
  await ownerNotes(room, 'Use tabs', { key: 'indent' });
  await agentNotes(ada, 'Use spaces', { key: 'indent' });

  await serve.shows('Ada’s note under “indent” was overridden by you');
  expect(serve.stderr.match(/2 notes under “test” are in conflict/g)).toHaveLength(1);
});
