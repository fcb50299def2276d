import '@vscode/codicons/dist/codicon.css';
import '../styles/base.css';
import './dashboard.css';
import { mount } from '../mount';
import { Dashboard } from './dashboard';
import { connect } from './host';

mount(<Dashboard />);
connect();
