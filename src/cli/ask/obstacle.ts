import { exact, indent } from '../../common/text';
import type { Obstacle } from '../../room/views';

/** The cause, then the way out. */
export function describeObstacle(obstacle: Obstacle): string {
  return [obstacle.message, ...detailsOf(obstacle)].filter(Boolean).join('\n');
}

export function quoteLaunch(command: string): string {
  return indent(exact(command), '  │ ');
}

function detailsOf(obstacle: Obstacle): (string | undefined)[] {
  switch (obstacle.kind) {
    case 'missing':
      return [
        obstacle.install &&
          'Run this command on a terminal to have Quipu install it, or install it yourself:\n' +
            `  npm install --global ${obstacle.install}`,
      ];
    case 'signedOut': {
      const names = obstacle.methods.map(({ name }) => name).join(', ');
      const offer = names && `, or run this command on a terminal to choose from: ${names}`;
      return [`Sign in with the agent’s own program${offer}.`];
    }
    case 'needsConsent':
      return [
        quoteLaunch(obstacle.command),
        'Accept or decline it in the editor, or run this command on a terminal to be asked. ' +
          '--yes does not accept it.',
      ];
    case 'failed':
      return [
        obstacle.command && `Command: ${obstacle.command}`,
        describeExit(obstacle.message, obstacle.exit),
        obstacle.stderr && `Its last output:\n${indent(obstacle.stderr.trimEnd(), '  │ ')}`,
        'Add --trace to see what the agent and Quipu said to each other.',
      ];
  }
}

function describeExit(message: string, exit: string | undefined): string | undefined {
  return exit && !message.includes(exit) ? `Ended with: ${exit}` : undefined;
}
