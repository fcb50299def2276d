import type { Grant } from '../../../src/ledger/members/patches';
import { SHARED_ROOM, type Peer } from '../peers';
import { postgresForFile, type Database, type PostgresServer } from '../postgres';
import { Site } from '../room';
import { scriptedServer } from '../scripted-agent';
import { sharedTeam } from '../shared-team';
import type { Settings } from './code-server';
import { useEditor, type Editor } from './editor';
import type { Workbench } from './workbench';

/** The member whose home is the editor's. */
export const ME = 'Ann';

type Joiner = string | (Partial<Grant> & { name: string; site?: Site });

export interface SharedWindow {
  window: Workbench;
  folder: string;
  /** They run in this process, until the test ends. */
  peers: Peer[];
}

export interface SharingEditor {
  editor: Editor;
  server: PostgresServer;
  /** Its URL is in the editor's environment, which shares no folder by itself. */
  database: () => Database;
  /** A window on a folder with these files, whose room `ME` has founded and the peers have joined. */
  openShared: (files: Record<string, string>, ...peers: Joiner[]) => Promise<SharedWindow>;
}

/** An editor with the scripted agent, and a PostgreSQL. It has one shared room, so use it once. */
export function useSharingEditor(settings: Settings = {}): SharingEditor {
  const server = postgresForFile();
  let database: Database;
  const editor = useEditor(async () => {
    database = await server.newDatabase();
    return {
      env: { QUIPU_LEDGER_URL: database.url },
      settings: {
        'quipu.defaultAgentType': 'scripted',
        'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
        'quipu.team.room': SHARED_ROOM,
        ...settings,
      },
    };
  });

  async function openShared(files: Record<string, string>, ...joiners: Joiner[]) {
    const folder = editor.folder('project', files);
    const site = Object.assign(new Site(), { home: editor.quipuHome, folder });
    const [me, ...peers] = await sharedTeam(database, { name: ME, site }, ...joiners);
    await me.room.close();
    return { window: await editor.open(folder), folder, peers };
  }

  return { editor, server, database: () => database, openShared };
}
