import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/conversation.css';
import './styles/markdown.css';
import './styles/permissions.css';
import './styles/cards.css';
import { createRoot } from 'react-dom/client';
import { App } from './app';
import { connect } from './state/host';
import { receive } from './state/panel';

const root = document.getElementById('root');
if (root) {
  createRoot(root).render(<App />);
  connect(receive);
}
