import { expect, test } from 'vitest';
import { bundleSuite } from '../in-host/bundle';
import { useEditor } from '../support/editor/editor';

const editor = useEditor(() => ({}));

test('the in-host suite passes in code-server', async () => {
  const { code, output } = await editor.runInHost(await bundleSuite(), editor.folder('project'));
  expect(output).toMatch(/All \d+ in-host checks passed/);
  expect(code, output).toBe(0);
});
