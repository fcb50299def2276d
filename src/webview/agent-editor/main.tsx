import '@vscode/codicons/dist/codicon.css';
import '../styles/base.css';
import './form.css';
import { createRoot } from 'react-dom/client';
import { AgentEditor } from './agent-editor';
import { connect } from './host';

const root = document.getElementById('root');
if (root) {
  // The editor hides the page until it has loaded, and a hidden field cannot take the focus.
  window.addEventListener('load', () => createRoot(root).render(<AgentEditor />));
  connect();
}
