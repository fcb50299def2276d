import { counted } from '../../common/counted';
import type { Finding } from '../../ledger/members/report';
import { visibleText } from '../../webview/shared/visible-text';
import type { SharingViews } from './applies';

const LINE = /\S.{0,84}(?=\s|$)|\S+/g;

/** Plain text, since it quotes what anyone who can write to the database has chosen. */
export function reportText(room: string, { sharing, unverified }: SharingViews): string {
  const { reports = [], moreReports = 0 } = sharing ?? {};
  const { findings = [], omitted = 0 } = unverified ?? {};
  const sections = [
    section(
      'Refused rows',
      'These could not be exchanged with the database. A row that fails its checks was damaged, ' +
        'or altered by someone who can write there. A member who has the true record puts it back.',
      [
        ...reports
          .toReversed()
          .map(({ time, text }) => `${new Date(time).toLocaleString()}: ${text}`),
        ...(moreReports > 0 ? [`And ${counted(moreReports, 'earlier one')}.`] : []),
      ],
    ),
    section(
      'Suspicious records',
      'No ordinary use of Quipu explains these. They are kept and decide nothing. The timeline ' +
        'marks them as unverified, and "quipu why HASH" shows one.',
      findings.filter(({ isSuspicious }) => isSuspicious).map(withExamples),
    ),
    section('Unverified records', 'These are kept, and decide nothing for now.', [
      ...findings.filter(({ isSuspicious }) => !isSuspicious).map(({ sentence }) => sentence),
      ...(omitted > 0 ? [`And ${counted(omitted, 'more finding')}.`] : []),
    ]),
  ].flat();
  const hasWarnings = reports.length > 0 || findings.some(({ isSuspicious }) => isSuspicious);
  const advice = section('What to do', 'None of this has changed anything on this machine.', [
    'If nobody on your team can explain it, change the database’s password. Each member then runs "Quipu: Change Database URL...".',
    '"Quipu: Dismiss Sharing Warnings" clears the warning until there is something new.',
  ]);
  const body = sections.length > 0 ? sections : ['Every record has passed its checks.'];
  const title = wrapped(`Report on the shared room "${room}"`);
  return `${[title, ...body, ...(hasWarnings ? advice : [])].join('\n\n')}\n`;
}

function section(title: string, meaning: string, items: string[]): string[] {
  const heading = `${title}\n${'-'.repeat(title.length)}\n${wrapped(meaning)}`;
  return items.length > 0 ? [heading, ...items.map((item) => `- ${wrapped(item, '  ')}`)] : [];
}

function withExamples({ sentence, examples }: Finding): string {
  return `${sentence} The first: ${examples.join(' ')}`;
}

function wrapped(text: string, indent = ''): string {
  return (visibleText(text).match(LINE) ?? []).join(`\n${indent}`);
}
