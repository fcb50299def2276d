import * as vscode from 'vscode';
import { register } from '../register-command';
import { RigDiagnostics } from './diagnostics';
import { RIG_GLOB, rigFileAt } from './places';

const CREATORS = ['newRig', 'newLoom', 'newKnot', 'newProfile', 'watchFolder'] as const;
/** Markdown suggests nothing as one types, so these open the list where a value begins. */
const TRIGGERS = [' ', '[', '"', "'"];

/** Help with writing a rig, which needs no room. What reads YAML is loaded on first use. */
export function registerRigFiles(extension: vscode.ExtensionContext): vscode.Disposable {
  return vscode.Disposable.from(
    new RigDiagnostics(),
    vscode.languages.registerCompletionItemProvider(
      { scheme: 'file', pattern: `${RIG_GLOB}/{profiles,*-loom}/*.md` },
      {
        async provideCompletionItems(document, position) {
          const file = rigFileAt(document.uri);
          return file && (await import('./completion')).complete(file, document, position);
        },
      },
      ...TRIGGERS,
    ),
    ...CREATORS.map((name) =>
      register(`quipu.rig.${name}`, async (origin: unknown) => {
        const creators = await import('./create');
        await creators[name](origin);
      }),
    ),
    register('quipu.rig.installSkills', async () =>
      (await import('./skills')).installSkills(extension.asAbsolutePath('skills')),
    ),
  );
}
