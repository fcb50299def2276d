import { expect, onTestFinished, test } from 'vitest';
import { joinRoom } from '../../src/room/remote/shared-room';
import { roomOptions } from '../support/editor/agent-list';
import { useEditor } from '../support/editor/editor';
import { PEER, SAM, sendAsGuest } from '../support/guests';
import { until, viewOf } from '../support/room';
import { scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({ settings }));
const settings = {
  'quipu.defaultAgentType': 'scripted',
  'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
  'quipu.permissions': { preset: 'bypass' },
};
const folder = editor.folder('project');

function inDiscord(messageId: string) {
  return { place: 'discord', source: { channelId: '1', messageId, userId: '2' } } as const;
}

test('the panel and the notification say who has spoken, and on whose behalf it asks', async () => {
  const window = await editor.open(folder);
  const { panel } = window;
  await window.newConversation();
  const room = await joinRoom(roomOptions(editor, folder), 'command');
  onTestFinished(() => room.close());
  const chat = { room, scope: await until(() => viewOf(room).agents[0]?.current) };

  await room.run({ type: 'send', scope: chat.scope, text: 'say Hello.', ...inDiscord('1') });
  await sendAsGuest(chat, 'run touch a.txt', inDiscord('2'));
  await sendAsGuest(chat, 'say Me too.', { speaker: PEER, ...inDiscord('3') });

  const request = panel.card('Run this command?');
  await request.getByText(`On behalf of ${SAM.name} (guest)`, { exact: true }).waitFor();
  await window.openNotificationCentre();
  await window.notified('needs approval on behalf of Sam (guest)');
  await panel.frame.getByRole('article', { name: 'You in Discord' }).waitFor();
  await panel.frame.getByRole('article', { name: 'From Sam (guest) in Discord' }).waitFor();
  const queue = panel.frame.getByRole('region', { name: 'Queue' });
  await queue.getByRole('img', { name: 'Peer (guest bot) in Discord' }).waitFor();
  expect(await queue.getByRole('button', { name: 'Edit queued message' }).count()).toBe(0);
  expect(await request.getByText('Always allow').count()).toBe(0);
  await window.screenshot('guest notification');
  await window.clearNotifications();
  expect(await window.reviewLooks('guest request')).toEqual([]);

  await request.getByRole('button', { name: 'Allow', exact: true }).click();
  await panel.button('the message of Sam (guest) in Discord').waitFor();
  await panel.button('the message of Peer (guest bot) in Discord').waitFor();
  expect(await window.reviewLooks('guest turns')).toEqual([]);
});
