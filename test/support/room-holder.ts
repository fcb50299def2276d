// Holds a room and sends one message in a new conversation, until it is killed.
import { openRoom } from '../../src/room/open-room';

async function main() {
  const { settings, text, ...places } = JSON.parse(process.argv[2]);
  const log = { info: () => {}, trace: () => {}, warn: console.error };
  const room = await openRoom({
    ...places,
    env: process.env,
    setting: (key) => settings[key],
    repositorySettings: () => [],
    log,
  });
  const { scope } = await room.run({ type: 'newConversation' });
  await room.run({ type: 'send', scope, text });
  process.stdin.resume();
}

void main();
