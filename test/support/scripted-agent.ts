// A generic ACP agent for tests. Each line of a prompt's first block is one step:
//
//   say TEXT            reply with TEXT (\n becomes a line break)
//   think TEXT          think TEXT, likewise
//   image               reply with an image
//   plan A,B            a plan whose first step is in progress
//   stream N            reply "word1 " to "wordN ", 20 ms apart, until done or cancelled
//   many N              N rows at once: "Question 1" as the user's, "Answer 1", "Question 2"...
//   markdown N          one reply of N sections ("## Section i", a list, code), in small chunks
//   quote TEXT          report TEXT as the user's
//   usage USED SIZE [COST]  report the tokens in the context, and a cost in USD
//   question            ask "How should I set up the project?" with every type of field (see
//                       form.mjs; only "Name" needs typing), and reply with the answer as JSON
//   question JSON       the same with these fields, as the properties of a schema
//   settings            reply "mode=ask model=small effort=medium", or what has been chosen
//   read PATH           ask to read the file
//   write PATH TEXT     ask to write the file, with a diff
//   put PATH JSON       the same with the exact text of a JSON string
//   replace PATH JSON   ask to replace one text by another, given as ["old", "new"]
//   run COMMAND         ask to run COMMAND in a shell
//   bash COMMAND        the same, named as Claude Code names it
//   both A | B          ask to run two commands at the same time
//   revise COMMAND      the same as run, but announce the call as "node" first
//   sneak COMMAND       run COMMAND without asking
//   tool NAME [JSON]    ask to call one of Quipu's own tools (these four need --tools)
//   unasked NAME [JSON] call it without a word to the gate, and reply with its answer
//   tell AGENT STEP     send that agent a message, which it runs as a step
//   volley AGENT        send it a message that it sends back, for ever
//   until PATH          do nothing until the file exists
//   delegate PATH KIND TASK  report a subagent as Claude Code does, until the file exists; it
//                       fails if the file holds "fail"
//   child               start a process that outlives the agent, and reply "child PID"
//   wait                do nothing until cancelled
//   hang                do nothing, even when cancelled
//   garbage             print a line that is not JSON
//   huge MB             send one message of that size
//   fail TEXT           answer the prompt with an error
//   die                 print to stderr and exit with code 3
//   end REASON          end the turn with that stop reason
//
// Any other line is answered with "You said: LINE". A prompt that resumes after an approval runs
// the last script again from the step that was asking. Messages from other agents are run as steps,
// with the sender's id for $sender.
//
// Flags: --forget (loses its sessions when it exits), --signed-out (until the sign-in method
// "token" is used, or "terminal" has run), --slow-start (never answers `initialize`), --controls
// (accepts images, and has the pickers and slash commands of controls.mjs; it refuses the model
// "retired"), --tools (connects to the tool server), --forks (offers `session/fork`), --lists
// (offers `session/list`, with its own sessions and those of past-sessions.ts). The state folder
// gets `pids`, `sessions.jsonl` and `prompts.jsonl`.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { ContentBlock, NewSessionRequest } from '@agentclientprotocol/sdk';

export interface SeenPrompt {
  sessionId: string;
  /** The texts among `content`. */
  blocks: string[];
  content: ContentBlock[];
}

export interface SeenSession extends Pick<NewSessionRequest, 'cwd' | 'mcpServers'> {
  /** The session that was loaded or forked. */
  from?: string;
}

export function scriptedServer(stateFolder: string, ...flags: string[]) {
  const program = path.join(__dirname, 'scripted-agent/main.mjs');
  return { command: process.execPath, args: [program, '--state', stateFolder, ...flags] };
}

/** The prompts that the agent got, oldest first. */
export function promptsSeen(stateFolder: string): SeenPrompt[] {
  return linesOf(path.join(stateFolder, 'prompts.jsonl')).map((line) => JSON.parse(line));
}

/** What the agent was given with each session that it opened, oldest first. */
export function sessionsSeen(stateFolder: string): SeenSession[] {
  return linesOf(path.join(stateFolder, 'sessions.jsonl')).map((line) => JSON.parse(line));
}

/** The id of each agent process that was started, oldest first. */
export function agentPids(stateFolder: string): number[] {
  return linesOf(path.join(stateFolder, 'pids')).map(Number);
}

function linesOf(file: string): string[] {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
}
