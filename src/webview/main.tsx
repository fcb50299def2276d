import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/conversation.css';
import './styles/markdown.css';
import './styles/permissions.css';
import './styles/cards.css';
import './styles/diff.css';
import './styles/files.css';
import './styles/watches.css';
import './styles/surface.css';
import { App } from './app';
import { reportAttention } from './attention';
import { mount } from './mount';
import { saveState } from './state/editor';
import { connect } from './state/host';
import { receive } from './state/panel';

mount(<App />);
connect((news) => {
  if (news.type === 'screen' && news.tab) {
    document.documentElement.classList.add('in-tab');
    saveState({ address: news.tab });
  }
  receive(news);
});
reportAttention();
