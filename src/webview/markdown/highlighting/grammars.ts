import type { LanguageInput } from 'shiki/core';

/** Each grammar under its name and then its other names. One is compiled when it is first used. */
const GRAMMARS: [names: string, load: LanguageInput][] = [
  ['c h', () => import('shiki/langs/c.mjs')],
  ['cpp c++ cc hpp', () => import('shiki/langs/cpp.mjs')],
  ['csharp c# cs', () => import('shiki/langs/csharp.mjs')],
  ['css', () => import('shiki/langs/css.mjs')],
  ['dart', () => import('shiki/langs/dart.mjs')],
  ['diff patch', () => import('shiki/langs/diff.mjs')],
  ['docker dockerfile', () => import('shiki/langs/docker.mjs')],
  ['go golang', () => import('shiki/langs/go.mjs')],
  ['graphql gql', () => import('shiki/langs/graphql.mjs')],
  ['html htm vue svelte', () => import('shiki/langs/html.mjs')],
  ['ini properties env', () => import('shiki/langs/ini.mjs')],
  ['java', () => import('shiki/langs/java.mjs')],
  ['json jsonl', () => import('shiki/langs/json.mjs')],
  ['jsonc json5', () => import('shiki/langs/jsonc.mjs')],
  ['kotlin kt kts', () => import('shiki/langs/kotlin.mjs')],
  ['lua', () => import('shiki/langs/lua.mjs')],
  ['make makefile', () => import('shiki/langs/make.mjs')],
  ['markdown md', () => import('shiki/langs/markdown.mjs')],
  ['php', () => import('shiki/langs/php.mjs')],
  ['powershell ps1 pwsh', () => import('shiki/langs/powershell.mjs')],
  ['python py', () => import('shiki/langs/python.mjs')],
  ['ruby rb', () => import('shiki/langs/ruby.mjs')],
  ['rust rs', () => import('shiki/langs/rust.mjs')],
  ['scss less', () => import('shiki/langs/scss.mjs')],
  ['shellscript bash sh shell zsh console', () => import('shiki/langs/shellscript.mjs')],
  ['sql', () => import('shiki/langs/sql.mjs')],
  ['swift', () => import('shiki/langs/swift.mjs')],
  ['terraform tf hcl', () => import('shiki/langs/terraform.mjs')],
  ['toml', () => import('shiki/langs/toml.mjs')],
  ['tsx jsx javascript js mjs cjs', () => import('shiki/langs/tsx.mjs')],
  ['typescript ts mts cts', () => import('shiki/langs/typescript.mjs')],
  ['xml svg', () => import('shiki/langs/xml.mjs')],
  ['yaml yml', () => import('shiki/langs/yaml.mjs')],
];

export function grammarFor(language: string): { name: string; load: LanguageInput } | undefined {
  for (const [names, load] of GRAMMARS) {
    const [name = '', ...others] = names.split(' ');
    if (name === language || others.includes(language)) {
      return { name, load };
    }
  }
  return undefined;
}
