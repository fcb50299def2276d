import '@vscode/codicons/dist/codicon.css';
import '../styles/base.css';
import './dashboard.css';
import { createRoot } from 'react-dom/client';
import { Dashboard } from './dashboard';
import { connect } from './host';

const root = document.getElementById('root');
if (root) {
  // An icon that was drawn before the page has loaded would make that wait for the font.
  window.addEventListener('load', () => createRoot(root).render(<Dashboard />));
  connect();
}
