import * as vscode from 'vscode';
import type { Step } from '../../room/why/views';
import { separator } from '../choices';
import { describeAge } from '../history/age';
import { pickText } from '../pick-text';
import { opening, withoutStop } from './words';

export interface StepItem extends vscode.QuickPickItem {
  /** Absent for a separator. */
  step?: Step;
}

const ICONS: Record<Step['kind'], string> = {
  edit: 'diff',
  call: 'tools',
  approval: 'shield',
  prompt: 'comment',
  choice: 'git-merge',
  note: 'info',
};

export function stepItems(steps: Step[]): StepItem[] {
  const firstLater = steps.find(({ isLater }) => isLater);
  const heading = separator('last touched');
  return steps.flatMap((step) => (step === firstLater ? [heading, itemOf(step)] : itemOf(step)));
}

function itemOf(step: Step): StepItem {
  const { kind, sentence, quote, record } = step;
  return {
    step,
    label: pickText(opening(withoutStop(sentence))),
    description: record && describeAge(record.time),
    detail: quote && pickText(opening(quote)),
    iconPath: new vscode.ThemeIcon(ICONS[kind]),
  };
}
