// For a surface that checks the options as they are typed, and may not import the agent layer.
export { checkLaunchOptions, launchOptionsHint } from '../../agents/launch-options';
