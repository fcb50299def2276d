// Finds or installs every program that the test suites run.
import { setUp } from './setup/needs';
import { runMain } from './support/run';

runMain(() => setUp(['core', 'editor', 'real-agents']));
