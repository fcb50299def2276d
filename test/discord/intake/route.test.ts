import { describe, expect, test } from 'vitest';
import {
  respondersTo,
  type Addressing,
  type ThreadStanding,
} from '../../../src/discord/intake/route';

function person(message: Partial<Addressing> = {}): Addressing {
  return { role: 'human', named: [], isForOthers: false, ...message };
}

function bot(byBot: string | undefined, ...named: string[]): Addressing {
  return { role: 'agent', byBot, named, isForOthers: false };
}

function thread(standing: Partial<ThreadStanding> = {}): ThreadStanding {
  return { members: ['scout', 'bolt'], former: [], earlier: [], ...standing };
}

describe('in the channel', () => {
  test('every bot that is named answers, and no other', () => {
    expect(respondersTo(person({ named: ['bolt', 'scout'] }))).toEqual(['bolt', 'scout']);
    expect(respondersTo(bot(undefined, 'scout'))).toEqual(['scout']);
    expect(respondersTo(person())).toEqual([]);
    expect(respondersTo(person({ repliedTo: 'scout' }))).toEqual([]);
  });
});

describe('a person in a thread', () => {
  test('gets the bots that they name, whoever is there or is replied to', () => {
    const message = person({ named: ['newcomer'], repliedTo: 'scout', isForOthers: true });
    expect(respondersTo(message, thread())).toEqual(['newcomer']);
  });

  test('gets the bot replied to, else the one that last spoke, else the first', () => {
    const earlier = [bot('scout'), bot('bolt', 'scout'), bot(undefined), person()];
    expect(respondersTo(person({ repliedTo: 'scout' }), thread({ earlier }))).toEqual(['scout']);
    expect(respondersTo(person(), thread({ earlier }))).toEqual(['bolt']);
    expect(respondersTo(person(), thread())).toEqual(['scout']);
  });

  test('goes on with the bot that was called last, although it has not replied yet', () => {
    const earlier = [bot('scout'), person({ named: ['bolt'] })];
    expect(respondersTo(person(), thread({ earlier }))).toEqual(['bolt']);
  });

  test('gets nobody when talking to somebody else, or where no bot takes part', () => {
    expect(respondersTo(person({ isForOthers: true }), thread())).toEqual([]);
    expect(respondersTo(person(), thread({ members: [] }))).toEqual([]);
  });

  test('gets a bot that has left only by naming it', () => {
    const standing = thread({ members: ['scout'], former: ['bolt'], earlier: [bot('bolt')] });
    expect(respondersTo(person(), standing)).toEqual(['scout']);
    expect(respondersTo(person({ repliedTo: 'bolt' }), standing)).toEqual([]);
    expect(respondersTo(person({ named: ['bolt'] }), standing)).toEqual(['bolt']);
  });
});

describe('a bot in a thread', () => {
  test('has to name whom it addresses, and a reply is not enough', () => {
    expect(respondersTo({ ...bot(undefined), repliedTo: 'scout' }, thread())).toEqual([]);
    expect(respondersTo(bot(undefined, 'scout'), thread())).toEqual(['scout']);
  });

  test('addresses neither itself nor a bot that has left', () => {
    const standing = thread({ former: ['gone'] });
    expect(respondersTo(bot('scout', 'scout', 'gone', 'bolt'), standing)).toEqual(['bolt']);
  });
});
