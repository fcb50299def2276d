import { parse } from 'jsonc-parser';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { TokenRule } from '../../webview/protocol/reading';

const MOST_INCLUDES = 8;

const manifestSchema = z.object({
  contributes: z.object({
    themes: z.array(
      z.object({ id: z.string().optional(), label: z.string().optional(), path: z.string() }),
    ),
  }),
});

const ruleSchema = z.object({
  scope: z.union([z.string(), z.array(z.string())]).optional(),
  settings: z.object({ foreground: z.string().optional() }).default({}),
});

const themeSchema = z.object({
  include: z.string().optional(),
  tokenColors: z.array(ruleSchema).default([]),
});

/**
 * How a colour theme paints tokens, which no API tells. Answers with nothing for a theme that is
 * installed on the other side of a remote connection, or is not written in JSON.
 */
export async function tokenRulesOf(name: string): Promise<TokenRule[] | undefined> {
  const file = fileOf(name);
  const rules = file ? await rulesIn(file, MOST_INCLUDES).catch(() => []) : [];
  return rules.length > 0 ? rules : undefined;
}

function fileOf(name: string): vscode.Uri | undefined {
  for (const { packageJSON, extensionUri } of vscode.extensions.all) {
    const themes = manifestSchema.safeParse(packageJSON).data?.contributes.themes;
    const theme = themes?.find(({ id, label }) => (id ?? label) === name);
    if (theme) {
      return vscode.Uri.joinPath(extensionUri, theme.path);
    }
  }
  return undefined;
}

async function rulesIn(file: vscode.Uri, includesLeft: number): Promise<TokenRule[]> {
  const text = new TextDecoder().decode(await vscode.workspace.fs.readFile(file));
  const { include, tokenColors } = themeSchema.parse(parse(text));
  const inherited =
    include && includesLeft > 0
      ? await rulesIn(vscode.Uri.joinPath(file, '..', include), includesLeft - 1)
      : [];
  // As in the editor, a rule without a scope does not colour plain text.
  return [...inherited, ...tokenColors.filter(({ scope }) => scope !== undefined)];
}
