/** The commits that made the code what it is, newest first. Those that changed no logic recede. */
import type { Step } from "../../../evidence/results.js";
import { inline } from "../../../text/display.js";
import { Link } from "../router.js";
import { day, short } from "../widgets.js";

type Props = { steps: Step[]; open?: Step; addressOf: (commit: string | undefined) => string };

export function Lineage({ steps, open, addressOf }: Props) {
  if (steps.length === 0) return null;
  return (
    <section>
      <h2>Lineage</h2>
      <ol class="timeline">
        {steps.map((step, i) => {
          const from = steps[i + 1]?.path ?? step.path;
          return (
            <li key={step.commit} class={step.change}>
              <Link
                to={addressOf(step === open ? undefined : step.commit)}
                aria-current={step === open ? "true" : undefined}
              >
                <span class="subject">{inline(step.subject)}</span>
                <small>
                  <b>{step.change}</b> <code>{short(step.commit)}</code> <time>{day(step.date)}</time>
                  {from !== step.path && <span>from {inline(from)}</span>}
                </small>
              </Link>
            </li>
          );
        })}
      </ol>
    </section>
  );
}
