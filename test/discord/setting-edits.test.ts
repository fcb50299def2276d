import { symlinkSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { discordSettings, isListed } from '../../src/discord/settings';
import {
  botsInUse,
  withChange,
  withFolder,
  withoutFolder,
} from '../../src/extension/discord/setting-edits';
import { tempFolder } from '../support/sandbox';

const [app, site, other] = ['app', 'site', 'other'].map((name) => path.resolve(name));
const apiUrl = 'http://127.0.0.1:1/api';
const [scout, smith] = [{ name: 'scout' }, { name: 'smith' }];

const one = withFolder({ apiUrl }, app, { ownerId: '1', channelId: '10' }, [scout]);
const two = withFolder(one, site, { ownerId: '1', channelId: '20' }, [smith]);

describe('what the editor writes to quipu.discord', () => {
  it('connects only the folders that were set up, each with its own channel and bots', () => {
    const shared = { apiUrl, ownerId: '1' };

    expect(discordSettings(two, app)).toEqual({ ...shared, channelId: '10', bots: [scout] });
    expect(discordSettings(two, site)).toEqual({ ...shared, channelId: '20', bots: [smith] });
    expect(discordSettings(two, other)).toBeUndefined();
  });

  it('admits a guest to one folder, and not to one that is set up later', () => {
    const admitted = withChange(one, app + path.sep, { humans: ['2'] });
    const later = withFolder(admitted, site, { ownerId: '1', channelId: '20' }, [smith]);

    expect(discordSettings(later, app).humans).toEqual(['2']);
    expect(discordSettings(later, site).humans).toBeUndefined();
  });

  it('finds a folder that is listed from ~ or by a link', () => {
    const [linked, link] = [tempFolder(), path.join(tempFolder(), 'link')];
    symlinkSync(linked, link, 'junction');
    const rooms = { '~/work': { humans: ['2'] }, [link]: { humans: ['2'] } };
    const setting = { ...one, rooms };

    for (const folder of [path.join(os.homedir(), 'work'), linked]) {
      const changed = withChange(setting, folder, { humans: [] });

      expect(discordSettings(changed, folder).humans).toEqual([]);
      expect(discordSettings(withoutFolder(setting, folder), folder)).toBeUndefined();
    }
  });

  it('keeps a setting without rooms in force for every folder', () => {
    const everywhere = { ownerId: '1', channelId: '10', bots: [scout] };

    const changed = withFolder(everywhere, app, everywhere, [scout, smith]);

    expect(changed).toEqual({ ...everywhere, bots: [scout, smith] });
    expect(withoutFolder(changed, app)).toBeUndefined();
  });

  it('frees the bots of a folder that leaves, and never leaves every folder connected', () => {
    const left = withoutFolder(two, app) as typeof two;

    expect(botsInUse(two)).toEqual([scout, smith]);
    expect(botsInUse(left)).toEqual([smith]);
    expect(withoutFolder(left, site)).toEqual({ apiUrl });
  });
});

describe('the folders that the editor opens for their bots', () => {
  it('are those that are listed, also in a setting with a mistake', () => {
    const wrong = { ...one, ownerId: 1 };

    expect([isListed(one, app), isListed(wrong, app)]).toEqual([true, true]);
    expect([isListed(one, other), isListed(wrong, other)]).toEqual([false, false]);
  });

  it.each([undefined, true, { ...one, rooms: undefined }])('are none for %j', (setting) => {
    expect(isListed(setting, app)).toBe(false);
  });
});
