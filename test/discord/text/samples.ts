import fc from 'fast-check';

const RANDOM = 'q7Zk2Lw9Xb4Nv6Tc1Hy8Rd3Mf5Js0GpAe7Uo2Ki9Wn4Bx6Vt1Cz8Ql3Dm5Fr0SgY';

/** Made up, and put together here so that no scanner takes this file for a leak. */
export const SECRETS = {
  anthropic: `sk-ant-api03-${RANDOM}_-AA`,
  openAi: `sk-proj-${RANDOM}`,
  xAi: `xai-${RANDOM}`,
  huggingFace: `hf_${RANDOM.slice(0, 34)}`,
  gitHub: `ghp_${RANDOM.slice(0, 36)}`,
  gitHubFineGrained: `github_pat_11A_${RANDOM}`,
  gitLab: `glpat-${RANDOM.slice(0, 20)}`,
  slack: `xoxb-1234-5678-${RANDOM.slice(0, 24)}`,
  aws: `AKIA${RANDOM.slice(0, 16).toUpperCase()}`,
  google: `AIza${RANDOM.slice(0, 35)}`,
  npm: `npm_${RANDOM.slice(0, 36)}`,
  stripe: `sk_live_${RANDOM.slice(0, 24)}`,
  jwt: `eyJ${RANDOM.slice(0, 17)}.eyJ${RANDOM.slice(20)}.${RANDOM.slice(0, 43)}`,
  discord: `M${RANDOM.slice(0, 25)}.Gx_9-a.${RANDOM.slice(0, 38)}`,
};

export const KEY_LINE = RANDOM;

const SIGNS = [
  ...['*', '**', '_', '__', '~', '~~', '||', '|', '`', '``', '```', '````', '~~~', '\\', '\\\\'],
  ...['\n', '\n', '\n\n', ' ', ' ', '    ', '> ', '>>> ', '# ', '-# ', '-', '#', '- ', '1. '],
  ...['[', ']', '(', ')', '<', '>', '[a](https://b.example)', '![', '](', '<b>', '<!--', '&#45;'],
  ...['https://a.example/', 'www.a.example', '<@12>', '<@&12>', '<#12>', '<t:12:R>', '<:a:12>'],
  ...['@everyone', '@', 'here', ':warning:', ':', 'word', 'a_b', 'a', '7', 'é', '😀', '🔐 ', '⚠️'],
  '\n|a|b|\n|-|-|\n|',
];

/** Text that is dense with all that means something in Markdown or to Discord. */
export function markup(maxLength = 30): fc.Arbitrary<string> {
  const signs = fc.array(fc.constantFrom(...SIGNS), { maxLength, size: 'max' });
  return signs.map((each) => each.join(''));
}
