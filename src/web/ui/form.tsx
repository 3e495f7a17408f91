/** The field in which every view is asked. It keeps the line breaks of what is pasted, as the command line does. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type AddressQuery, useAddress } from "./router.js";

/** A further field, named as in the address. */
type Filter = { name: string; label: string; placeholder?: string; options?: string[] };
type QuestionFormProps = {
  label: string;
  placeholder: string;
  action: string;
  /** What to do instead of asking nothing. */
  whenEmpty: string;
  /** The filters that are enough without a question. */
  enough?: string[];
  value?: string;
  filters?: Filter[];
  onAsk: (question: string, filters: AddressQuery) => void;
};

/** The `terms` of a question. */
export const TERMS: Filter = {
  name: "terms",
  label: "Guesses at the code's own words",
  placeholder: "retry|backoff|max_attempts",
};
const MOST_ROWS = 10;

export function QuestionForm({
  label,
  placeholder,
  action,
  whenEmpty,
  enough = [],
  value = "",
  filters = [],
  onAsk,
}: QuestionFormProps) {
  const { query } = useAddress();
  const given: AddressQuery = { ...Object.fromEntries(filters.map(({ name }) => [name, query[name]])), q: value };
  const [draft, setDraft] = useState(given);
  const [isEmpty, setEmpty] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => setDraft(given), [JSON.stringify(given)]);
  const lineCount = (draft.q ?? "").split("\n").length;
  const bound = (name: string) => ({
    value: draft[name] ?? "",
    onInput({ currentTarget }: Event) {
      const { value: typed } = currentTarget as HTMLInputElement;
      setDraft((last) => ({ ...last, [name]: typed }));
      setEmpty(false);
    },
  });
  const submit = (event: Event) => {
    event.preventDefault();
    const { q = "", ...rest } = Object.fromEntries(Object.entries(draft).map(([name, text]) => [name, text?.trim()]));
    if (q || enough.some((name) => rest[name])) return onAsk(q, rest);
    setEmpty(true);
    field.current?.focus();
  };
  return (
    <form class="ask" role="search" onSubmit={submit}>
      <label class="field">
        <textarea
          ref={field}
          aria-label={label}
          aria-keyshortcuts="/"
          placeholder={placeholder}
          rows={Math.min(MOST_ROWS, lineCount)}
          wrap={lineCount > 1 ? "soft" : "off"}
          spellcheck={false}
          onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)}
          {...bound("q")}
        />
        <kbd aria-hidden="true">/</kbd>
      </label>
      <button type="submit" class="primary">
        {action}
      </button>
      {isEmpty && <p role="alert">{whenEmpty}</p>}
      {filters.length > 0 && (
        <div class="filters">
          {filters.map(({ name, options, ...filter }) => (
            <label key={name} class="field">
              <small>{filter.label}</small>
              {options ? (
                <select {...bound(name)}>
                  {options.map((option, i) => (
                    <option key={option} value={i === 0 ? "" : option}>
                      {option}
                    </option>
                  ))}
                </select>
              ) : (
                <input placeholder={filter.placeholder} spellcheck={false} autocomplete="off" {...bound(name)} />
              )}
            </label>
          ))}
        </div>
      )}
    </form>
  );
}
