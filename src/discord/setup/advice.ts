export const PORTAL_URL = 'https://discord.com/developers/applications';

const BOT_PAGE = `the application’s Bot page at ${PORTAL_URL}`;

export const TOKEN_IS_REFUSED = `Discord does not accept the token. Get a new one with Reset Token on ${BOT_PAGE}.`;

export const TOKEN_IS_MALFORMED = `The token has a space or another character that no token has. Copy it again from ${BOT_PAGE}.`;

export const INTENT_IS_OFF = `The bot may not read messages. Turn on Message Content Intent on ${BOT_PAGE}.`;
