import { commandSchema, type Command } from '../../../room/commands';

/** Throws on a malformed request, and drops each field that its command does not have. */
export function commandFromPanel(request: object): Command {
  return commandSchema.parse({ ...request, place: 'panel' });
}
