/** The route through what is written beside the code: docs, changelogs, decision records and comments. */
import { LRUCache } from "lru-cache";
import type { Call } from "../../evidence/call.js";
import type { Source } from "../../evidence/source.js";
import { commentsOf } from "../../syntax/comments.js";
import { Lines } from "../../text/lines.js";
import { roleOfPath } from "../../where/roles.js";
import { leadsIn } from "../rationale/leads.js";
import { type Account, accountsOf } from "./accounts.js";
import type { Inquiry, Lead } from "./inquiry.js";
import { isDoc, likeliestFiles } from "./shelf.js";

const MOST_DOCS = 12;
const MOST_CODE_FILES = 8;
/** With less of the question than this, an account is not worth weighing. */
const LEAST_COVERAGE = 0.2;
const CODE_LINES_BELOW = 4;
const CHANGELOG = /change|history|news|release/i;

const parsedDocs = new LRUCache<string, Account[]>({ maxSize: 50_000, sizeCalculation: ({ length }) => length + 1 });

/** An entry that names one of `references` is about that change, though it may share no word with the question. */
export async function docLeads(
  { shelf, matcher }: Inquiry,
  references: ReadonlySet<string>,
  call: Call,
): Promise<Lead[]> {
  const paths = [...likeliestFiles(shelf, matcher, isDoc, MOST_DOCS), ...shelf.formerDocs.slice(0, MOST_DOCS)];
  const leads: Lead[] = [];
  for (const path of paths) {
    await call.breathe();
    const source = await shelf.read(path, "doc");
    if (!source) continue;
    const [kind, setting] = [CHANGELOG.test(path) ? "changelog" : "doc", matcher.echoOf(path)];
    for (const account of docAccounts(source)) {
      const text = source.text.slice(account.start, account.end);
      const named = leadsIn(text);
      const coverage = matcher.coverage([matcher.echoOf(text), 1], [matcher.echoOf(account.headline), 1]);
      if (coverage < LEAST_COVERAGE && !named.some((reference) => references.has(reference))) continue;
      const [role, speaker] = [`${kind} passage that matches`, `a ${kind} passage that matches the question`];
      leads.push({ account, role, speaker, setting, references: named });
    }
  }
  return leads;
}

export async function commentLeads({ shelf, matcher }: Inquiry, call: Call): Promise<Lead[]> {
  const isCode = (path: string) => !isDoc(path) && !["vendored", "generated"].includes(roleOfPath(path));
  const leads: Lead[] = [];
  for (const path of likeliestFiles(shelf, matcher, isCode, MOST_CODE_FILES)) {
    await call.breathe();
    const source = await shelf.read(path, "comment");
    if (!source) continue;
    const lines = new Lines(source.text);
    for (const comment of commentsOf(path, source.text)) {
      const code = `${path} ${lines.slice(comment.startLine)} ${lines.slice(comment.endLine + 1, comment.endLine + CODE_LINES_BELOW)}`;
      const setting = matcher.echoOf(code);
      const own = matcher.echoOf(source.text.slice(comment.start, comment.end));
      if (matcher.coverage([own, 1], [setting, 0.5]) < 2 * LEAST_COVERAGE) continue;
      const speaker = "a comment on code that matches the question";
      for (const account of accountsOf(source, comment)) {
        leads.push({ account, role: "comment", speaker, setting, references: [], describes: comment.isDoc });
      }
    }
  }
  return leads;
}

function docAccounts(source: Source): Account[] {
  let accounts = parsedDocs.get(source.id);
  if (!accounts) parsedDocs.set(source.id, (accounts = accountsOf(source)));
  return accounts;
}
