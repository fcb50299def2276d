import { exec, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { chosen } from './controls.mjs';
import { FORM } from './form.mjs';
import { callTool } from './team.mjs';
import { request, send } from './wire.mjs';

const OPTIONS = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));

/** The steps that a prompt can name. One that answers with a string ends the turn for that reason. */
export function makeSteps(sessionId, cancelled) {
  const report = (update) => send({ method: 'session/update', params: { sessionId, update } });
  const chunk = (sessionUpdate, text) => report({ sessionUpdate, content: { type: 'text', text } });
  const say = (text) => chunk('agent_message_chunk', text);

  async function call(description, perform, { asks = true, announced } = {}) {
    const toolCallId = randomUUID();
    const toolCall = { toolCallId, status: 'pending', ...description };
    const finish = (status, text) => {
      const content = text ? [{ type: 'content', content: { type: 'text', text } }] : undefined;
      report({ sessionUpdate: 'tool_call_update', toolCallId, status, content });
    };
    report({ sessionUpdate: 'tool_call', ...toolCall, ...announced });
    if (asks) {
      const params = { sessionId, toolCall, options: OPTIONS };
      const answer = await request('session/request_permission', params);
      if (answer?.outcome.optionId !== 'allow_once') {
        finish('failed', 'Not allowed.');
        return;
      }
    }
    try {
      finish('completed', await perform());
    } catch (error) {
      finish('failed', error.message);
    }
  }

  function run(command, { name, ...options } = {}) {
    const perform = async () => (await promisify(exec)(command, { signal: cancelled })).stdout;
    return call({ name, kind: 'execute', title: command, rawInput: { command } }, perform, options);
  }

  function edit(name, texts, makeText) {
    const file = path.resolve(name);
    const description = {
      kind: 'edit',
      title: `Write ${name}`,
      locations: [{ path: file }],
      content: [{ type: 'diff', path: file, ...texts }],
    };
    return call(description, () => writeFileSync(file, makeText()));
  }

  function writeWhole(name, newText) {
    const oldText = existsSync(name) ? readFileSync(name, 'utf8') : null;
    return edit(name, { oldText, newText }, () => newText);
  }

  async function until(file) {
    while (!existsSync(file) && !cancelled.aborted) {
      await sleep(10);
    }
  }

  function useTool(name, input) {
    const description = { kind: 'other', title: `mcp__quipu__${name}`, rawInput: input };
    return call(description, () => callTool(name, input, cancelled));
  }

  return {
    run,
    tool: (argument) => useTool(...nameAndInput(argument)),
    async unasked(argument) {
      say(await callTool(...nameAndInput(argument), cancelled).catch((error) => error.message));
    },
    tell(argument) {
      const [to, ...words] = argument.split(' ');
      return useTool('send-message', { to, content: words.join(' ') });
    },
    volley: (to) => useTool('send-message', { to, content: 'volley' }),
    until,
    say: (text) => say(text.replaceAll('\\n', '\n')),
    image: () =>
      report({
        sessionUpdate: 'agent_message_chunk',
        content: { type: 'image', mimeType: 'image/png', data: '' },
      }),
    think: (text) => chunk('agent_thought_chunk', text.replaceAll('\\n', '\n')),
    plan(names) {
      const entries = names.split(',').map((content, index) => ({
        content,
        priority: 'medium',
        status: index === 0 ? 'in_progress' : 'pending',
      }));
      report({ sessionUpdate: 'plan', entries });
    },
    async stream(count) {
      for (let word = 1; word <= Number(count) && !cancelled.aborted; word++) {
        say(`word${word} `);
        await sleep(20);
      }
    },
    many(count) {
      for (let row = 0; row < Number(count); row++) {
        const number = Math.floor(row / 2) + 1;
        if (row % 2 === 0) {
          chunk('user_message_chunk', `Question ${number}`);
        } else {
          say(`Answer ${number}`);
        }
      }
    },
    async markdown(count) {
      for (let number = 1; number <= Number(count) && !cancelled.aborted; number++) {
        section(number)
          .match(/.{1,12}/gs)
          .forEach(say);
        await sleep(5);
      }
    },
    quote: (text) => chunk('user_message_chunk', text),
    usage(numbers) {
      const [used, size, amount] = numbers.split(' ').map(Number);
      const cost = amount === undefined ? undefined : { amount, currency: 'USD' };
      report({ sessionUpdate: 'usage_update', used, size, cost });
    },
    async question(fields) {
      const requestedSchema = fields
        ? { type: 'object', properties: JSON.parse(fields) }
        : FORM.requestedSchema;
      const form = { sessionId, ...FORM, requestedSchema };
      say(JSON.stringify(await request('elicitation/create', form)));
    },
    settings: () => say(`mode=${chosen.mode} model=${chosen.model} effort=${chosen.effort}`),
    read(name) {
      const file = path.resolve(name);
      const description = { kind: 'read', title: `Read ${name}`, locations: [{ path: file }] };
      return call(description, () => readFileSync(file, 'utf8'));
    },
    write(argument) {
      const [name, ...words] = argument.split(' ');
      return writeWhole(name, `${words.join(' ')}\n`);
    },
    put(argument) {
      const [name, ...words] = argument.split(' ');
      return writeWhole(name, JSON.parse(words.join(' ')));
    },
    replace(argument) {
      const [name, ...words] = argument.split(' ');
      const [oldText, newText] = JSON.parse(words.join(' '));
      const file = path.resolve(name);
      return edit(name, { oldText, newText }, () => {
        const text = readFileSync(file, 'utf8');
        if (!text.includes(oldText)) {
          throw new Error('The text to replace was not found.');
        }
        return text.replace(oldText, () => newText);
      });
    },
    async both(commands) {
      await Promise.all(commands.split(' | ').map((command) => run(command)));
    },
    bash: (command) => run(command, { name: 'Bash' }),
    revise: (command) => run(command, { announced: { rawInput: { command: 'node' } } }),
    sneak: (command) => run(command, { asks: false }),
    delegate(argument) {
      const [file, kind, ...words] = argument.split(' ');
      const rawInput = { subagent_type: kind, description: words.join(' ') };
      async function perform() {
        await until(file);
        if (readFileSync(file, 'utf8') === 'fail') {
          throw new Error('The subagent gave up.');
        }
      }
      return call({ name: 'Agent', title: 'Agent', rawInput }, perform, { asks: false });
    },
    child() {
      const args = ['-e', 'setTimeout(() => {}, 600_000)'];
      const child = spawn(process.execPath, args, { detached: true, stdio: 'ignore' });
      say(`child ${child.pid}`);
    },
    async wait() {
      if (!cancelled.aborted) {
        await once(cancelled, 'abort');
      }
    },
    hang: () => new Promise(() => {}),
    garbage() {
      process.stdout.write('this is not JSON\n');
    },
    huge: (megabytes) => say('x'.repeat(Number(megabytes) * 1024 * 1024)),
    fail(text) {
      throw new Error(text);
    },
    die() {
      process.stderr.write('The scripted agent was told to die.\n', () => process.exit(3));
      return new Promise(() => {});
    },
    end: (reason) => reason,
  };
}

function nameAndInput(argument) {
  const [name, ...words] = argument.split(' ');
  return [name, JSON.parse(words.join(' ') || '{}')];
}

function section(number) {
  return [
    `## Section ${number}`,
    `This part has **bold** words, *slanted* ones and \`code${number}\`.`,
    `- First point of ${number}\n- Second point of ${number}`,
    `\`\`\`ts\nexport function step${number}(): number {\n  return ${number};\n}\n\`\`\`\n\n`,
  ].join('\n\n');
}
