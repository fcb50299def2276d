import { ip, unshare } from '../setup/programs';
import { announce, succeeds, type Command } from './run';

/** A new namespace has loopback, but down. The paths arrive as arguments, never as script text. */
const RAISE_LOOPBACK_AND_RUN = '"$0" link set lo up && exec "$@"';

/** The first needs root; the second needs the kernel to let users make namespaces. */
const WAYS = [['--net'], ['--net', '--map-root-user']];

/** Wraps a command so that it, and all that it starts, can reach no network but loopback. */
export async function loopbackOnly(command: Command): Promise<Command> {
  if (process.platform !== 'linux') {
    announce('This system has no network namespaces, so this runs with the network in reach');
    return command;
  }
  const program = await unshare();
  const inside = ['/bin/sh', '-c', RAISE_LOOPBACK_AND_RUN, await ip()];
  const flags = WAYS.find((way) => succeeds([program, ...way, ...inside, 'true']));
  if (!flags) {
    throw new Error(
      [
        'This must run without a network, and the system refuses to make a network namespace.',
        'On Ubuntu, run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0',
        'On Debian, run: sudo sysctl kernel.unprivileged_userns_clone=1',
        'A container needs the capabilities SYS_ADMIN and NET_ADMIN.',
      ].join('\n'),
    );
  }
  return [program, ...flags, ...inside, ...command];
}
