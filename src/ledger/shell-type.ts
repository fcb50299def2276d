/** The type of an agent that is a terminal. It has no conversation, and gets no messages. */
export const SHELL_TYPE = 'shell';
