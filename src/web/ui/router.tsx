/** The address bar holds the whole state of a view, so that any view can be linked to, reloaded and gone back to. */
import type { ComponentProps } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Overview } from "../protocol.js";

export type Query = Record<string, string | undefined>;
export type ViewProps = { query: Query; overview: Overview };

export function useAddress(): { path: string; query: Query } {
  const [href, setHref] = useState(location.href);
  useLayoutEffect(() => {
    const update = () => setHref(location.href);
    addEventListener("popstate", update);
    return () => removeEventListener("popstate", update);
  }, []);
  const url = new URL(href);
  return { path: url.pathname, query: Object.fromEntries(url.searchParams) };
}

export function addressOf(path: string, query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  const search = new URLSearchParams(given).toString().replaceAll("%2F", "/");
  return search ? `${path}?${search}` : path;
}

export function go(address: string, { replace = false } = {}): void {
  history[replace || address === location.pathname + location.search ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function Link({
  to,
  ...props
}: { to: string } & Pick<ComponentProps<"a">, "children" | "class" | "title" | "aria-current">) {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to);
  };
  return <a href={to} onClick={follow} {...props} />;
}
