import type {
  Draft,
  FormMessage,
  FormNews,
  FormState,
  Progress,
  Review,
} from '../protocol/agent-editor';
import { withFolder } from '../shared/agent-draft';
import { postToHost, saveState } from '../state/editor';
import { Store } from '../state/store';

export const formState = new Store<FormState | undefined>(undefined);
export const judgement = new Store<{ review: Review; progress: Progress } | undefined>(undefined);

export function connect(): void {
  window.addEventListener('message', ({ data: news }: MessageEvent<FormNews>) => {
    switch (news.type) {
      case 'state':
        keep(news.state);
        break;
      case 'review':
        judgement.set(news);
        break;
      case 'browsed':
        change((draft) => withFolder(draft, news.folder));
        break;
    }
  });
  window.addEventListener('focus', () => post({ type: 'focused' }));
  post({ type: 'ready' });
}

export function post(message: FormMessage): void {
  postToHost(message);
}

export function change(next: (draft: Draft) => Draft): void {
  const state = formState.get();
  if (state) {
    const draft = next(state.draft);
    keep({ ...state, draft });
    post({ type: 'change', draft });
  }
}

export function set(fields: Partial<Draft>): void {
  change((draft) => ({ ...draft, ...fields }));
}

function keep(state: FormState): void {
  formState.set(state);
  saveState(state);
}
