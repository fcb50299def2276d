import { AcpAgent } from './acp/acp-agent';
import { BUILT_IN_TYPES } from './catalog';
import type { Agent, AgentSite, LaunchOptions } from './contract';
import { messageOf } from '../common/errors';
import { flagsOf, joinFlags } from './launch-options';
import { installPackage } from './locate/install';
import { AgentError, type StartStep } from './obstacle';
import type { Flag } from './options/flag';
import { findAgent, pinOf } from './find-agent';
import { notesFolder } from './process/notes';
import { runStep } from './step';
import { agentType } from './types';

const INSTALL_LIMIT_MS = 30 * 60_000;

/** Finds the agent's program, starts it behind its gate and shakes hands with it. */
export async function launchAgent(options: LaunchOptions): Promise<Agent> {
  const type = agentType(options.type);
  const flags = checkedFlags(options);
  const program = await findAgent(options, type);
  return AcpAgent.start(type, program, options, flags);
}

/** Installs the pinned version of a built-in type into Quipu's own storage. */
export async function installAgent(
  type: string,
  site: AgentSite,
  signal: AbortSignal,
  onStep: (step: StartStep) => void,
): Promise<void> {
  const pin = pinOf(type);
  if (!pin) {
    const message = `Quipu cannot install ${BUILT_IN_TYPES[type]?.title ?? type}: it has no package for it.`;
    throw new AgentError({ kind: 'missing', message });
  }
  const install = `${pin.package}@${pin.version}`;
  const title = `Installing ${install}`;
  try {
    await runStep({ title, limitMs: INSTALL_LIMIT_MS, signal, onStep }, (stepSignal) =>
      installPackage(pin, {
        installs: site.installs,
        notes: notesFolder(site.scratch),
        env: site.env,
        signal: stepSignal,
        onProgress: (detail) => onStep({ title, detail }),
      }),
    );
  } catch (error) {
    signal.throwIfAborted();
    // Still `missing`, so that the offer to install stays for another try.
    throw new AgentError({ kind: 'missing', message: messageOf(error), install });
  }
}

/** Checked again, since they may have been written by another version of Quipu, or elsewhere. */
function checkedFlags({ type, flags = '', typeFlags = '' }: LaunchOptions): Flag[] {
  try {
    return joinFlags(type, flagsOf(type, typeFlags), flagsOf(type, flags));
  } catch (error) {
    throw new AgentError({ kind: 'failed', message: messageOf(error) });
  }
}
