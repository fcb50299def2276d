// Quipu's own words, which a view shows though no record holds them, so the index cannot find them.
// One that is a part of another needs no place here. test/timeline/own-words.test.ts names any that lack.

/** In the rows of a conversation. */
export const ROW_WORDS = `
  abandoned again agent allowed another any archived are armed back bash before brings brought
  bytes call cancelled changes characters checkpoint code command conflict conversation could
  created days deactivated declined denied deny discord draft earlier edited ended every exited
  exits files fires folder forgetting from goes hand has held hours instructions keeps kept last
  ledger left length lifetime limit lines live longer matches message minutes model modified new
  notice now of once output outside overridden owner place plan primed prompt quote reached read
  records refused removed renamed replied reply requests resuming rewinds rewound rig rules
  running runs search seconds sending session so standing startup stay system telling text that
  they this thought times took tool trying turn undone unsandboxed waiting was watched watches
  webfetch what when why within won works wrote you
`;

/** In the sentences of the story. */
export const STORY_WORDS = `${ROW_WORDS}
  about accepts adds admits after agents allows already always answers approval archives arms
  aside asked asks attaches author began between breaks called calls came carries checkout chooses
  chosen cites clears comes commits content context deactivates declines deleted deletes delivers
  denies derived disables disk dismisses drafts drops edits enabled enables encoding erased erases
  errors event fails far finds fired first forbids fork founds gate gb gets git gone got guard had
  have hears holds image imported imports input invalidates joins kb key knot leaves lets lists
  loop marks may members merged messages mirroring mirrors missing more must newcomer none notes
  nothing notices notification offered offers offset opens order panel passing pauses plans post
  probably prompted prompts pull puts question queued queues quipu ran recorded refuses rely
  removes renames reports repository resolves result resumes revokes room saved says seen sees
  sends sets shared shows since skips some standard stands starts status stops switched switches
  takes taking talk tb tells than thinks thread through titles tokens told tools tries types
  uncertain understood undoes unknown unverified user version which whom withdraws without words
  writes
`;
