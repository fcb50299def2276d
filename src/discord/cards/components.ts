import {
  ButtonStyle,
  ComponentType,
  TextInputStyle,
  type APIButtonComponentWithCustomId,
  type APIComponentInLabel,
  type APILabelComponent,
  type APIModalSubmission,
  type APITextInputComponent,
} from 'discord-api-types/v10';
import { startOf } from '../../common/start-of';
import type { Body } from '../delivery/contract';
import { EMOJI, type Glyph } from '../glyphs';
import { headOf } from '../text/head';
import { LIMITS } from '../text/limits';
import { masked } from '../text/mask';
import { customIdOf, type Action } from './action';
import type { Filled, Form } from './kind';

export const MOST_BUTTONS = LIMITS.rows * LIMITS.buttonsInRow;
export const MOST_OPTIONS = 25;
export const MOST_FORM_PARTS = 5;
export const LONGEST_OPTION = 100;
const LONGEST_LABEL = 45;

export type Button = APIButtonComponentWithCustomId;

export function button(
  action: Action,
  label: string,
  { glyph, style = ButtonStyle.Secondary }: { glyph?: Glyph; style?: Button['style'] } = {},
): Button {
  return {
    type: ComponentType.Button,
    custom_id: customIdOf(action),
    label: labelOf(label, LIMITS.buttonLabel),
    style,
    emoji: glyph && { name: EMOJI[glyph] },
  };
}

export function rowsOf(buttons: Button[]): Body['components'] {
  return inRunsOf(LIMITS.buttonsInRow, buttons).map((components) => ({
    type: ComponentType.ActionRow,
    components,
  }));
}

export function inRunsOf<Item>(size: number, items: Item[]): Item[][] {
  const length = Math.ceil(items.length / size);
  return Array.from({ length }, (_, run) => items.slice(run * size, (run + 1) * size));
}

export function form(action: Action, title: string, components: APILabelComponent[]): Form {
  return { custom_id: customIdOf(action), title: labelOf(title, LIMITS.modalTitle), components };
}

export function labelled(
  label: string,
  description: string | undefined,
  component: APIComponentInLabel,
): APILabelComponent {
  return {
    type: ComponentType.Label,
    label: labelOf(label, LONGEST_LABEL),
    description: description?.trim() ? labelOf(description, LONGEST_OPTION) : undefined,
    component,
  };
}

export function textInput(
  id: string,
  options: Partial<Pick<APITextInputComponent, 'required' | 'style' | 'value'>>,
): APITextInputComponent {
  const style = TextInputStyle.Paragraph;
  return { type: ComponentType.TextInput, custom_id: id, style, ...options };
}

/** What an input holds comes back as the owner's words, so it gets a text whole or not at all. */
export function prefillOf(text: string): string | undefined {
  return text !== '' && text.length <= LIMITS.modalInput && masked(text) === text
    ? text
    : undefined;
}

/** Discord shows a label as plain text, and refuses one that is empty or too long. */
export function labelOf(text: string, limit: number): string {
  const line = startOf(masked(text), limit) || '(empty)';
  // The limit may count UTF-16 units.
  return line.length > limit ? `${headOf(line, limit - 1)}…` : line;
}

export function filledOf({ components }: APIModalSubmission): Filled {
  const filled = new Map<string, string[]>();
  for (const part of components) {
    const input = part.type === ComponentType.Label ? part.component : undefined;
    if (input?.type === ComponentType.TextInput) {
      filled.set(input.custom_id, [input.value]);
    } else if (input?.type === ComponentType.StringSelect) {
      filled.set(input.custom_id, input.values);
    }
  }
  return filled;
}
