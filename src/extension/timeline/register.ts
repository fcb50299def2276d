import { SingleTab } from '../panel/single-tab';
import { TimelinePresenter } from './presenter';
import type { TimelineParts } from './requests';

export function registerTimeline(parts: TimelineParts): SingleTab {
  return new SingleTab(parts.extension.extensionUri, {
    viewType: 'quipu.timeline',
    command: 'quipu.showTimeline',
    title: 'Timeline',
    bundle: 'timeline-page',
    present: (panel) => new TimelinePresenter(panel, parts),
  });
}
