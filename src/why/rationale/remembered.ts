import { LRUCache } from "lru-cache";

const MOST_CHARS = 2 ** 20;
/** What an entry costs besides its text. */
const ENTRY_CHARS = 40;

/** For a pure function of a text: one squash message is judged for every line that it wrote. Never change the value. */
export function remembered<Value extends object>(compute: (text: string) => Value): (text: string) => Value {
  const known = new LRUCache<string, Value>({
    maxSize: MOST_CHARS,
    sizeCalculation: (_, text) => text.length + ENTRY_CHARS,
  });
  return (text) => {
    let value = known.get(text);
    if (!value) {
      // A slice would keep the whole file that it was cut from alive.
      const copy = structuredClone(text);
      known.set(copy, (value = compute(copy)));
    }
    return value;
  };
}
