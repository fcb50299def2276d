import '@vscode/codicons/dist/codicon.css';
import '../styles/base.css';
import './form.css';
import { mount } from '../mount';
import { AgentEditor } from './agent-editor';
import { connect } from './host';

mount(<AgentEditor />);
connect();
