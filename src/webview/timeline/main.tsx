import '@vscode/codicons/dist/codicon.css';
import '../styles/base.css';
import './timeline.css';
import './records.css';
import './details.css';
import { mount } from '../mount';
import { connect } from './host';
import { Timeline } from './timeline';

mount(<Timeline />);
connect();
