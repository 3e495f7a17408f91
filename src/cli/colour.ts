/** Colours a reply for a terminal. Source lines start with a number and quotes with a mark, so neither matches a label. */
const paint = (code: number, text: string) => `\x1b[${code}m${text}\x1b[0m`;

export function coloured(text: string): string {
  return text
    .replace(/^(WHY|EVIDENCE|STILL LIVE\?|VERDICT|CONFIDENCE)(?= )/gm, (label) => paint(1, label))
    .replace(/^\d+(?= |$)/gm, (number) => paint(2, number))
    .replace(/^[\w./@-]\S*:\d+(-\d+)?/gm, (place) => paint(36, place))
    .replace(/^gaps: .*$/m, (gaps) => paint(33, gaps))
    .replace(/^.*receipt [0-9a-f]{10} (not )?saved$/m, (footer) => paint(2, footer));
}
