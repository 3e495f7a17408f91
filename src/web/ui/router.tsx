/** The address bar holds the whole state of a view, so that any view can be linked to, reloaded and gone back to. */
import { type ComponentProps, createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { CommitPlace, Overview } from "../protocol.js";
import { refresh } from "./request.js";

export type AddressQuery = Record<string, string | undefined>;
export type ViewProps = { query: AddressQuery; overview: Overview };
/** `visit` tells apart the entries of the browser's history. Opening a commit over a view stays in the same visit. */
type PageAddress = { path: string; query: AddressQuery; visit: number };

export const CurrentAddress = createContext(readAddress());
export const useAddress = () => useContext(CurrentAddress);

/** For the root of the page, which hands it down as `CurrentAddress`. */
export function useAddressBar(): PageAddress {
  const [address, setAddress] = useState(readAddress);
  useLayoutEffect(() => {
    const update = () => setAddress(readAddress());
    addEventListener("popstate", update);
    return () => removeEventListener("popstate", update);
  }, []);
  return address;
}

function readAddress(): PageAddress {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  return { path: location.pathname, query, visit: Number(history.state) };
}

export function addressOf(path: string, query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  const search = new URLSearchParams(given).toString().replaceAll("%2F", "/");
  return search ? `${path}?${search}` : path;
}

export function codeAddress(place: { path: string; ref?: string; line?: number; endLine?: number }): string {
  const { path, ref, line = 0, endLine = 0 } = place;
  return addressOf("/why", { file: path === "." ? undefined : path, ref, line, end: endLine > line ? endLine : 0 });
}

/** A view with a commit open over it, or with none. */
export function withCommit({ path: view, query }: PageAddress, place: Partial<CommitPlace> = {}): string {
  const { commit, path, line = 0, endLine = 0, isRemoved } = place;
  return addressOf(view, {
    ...query,
    commit,
    in: path,
    from: line,
    to: endLine > line ? endLine : 0,
    old: +!!isRemoved,
  });
}

export function openCommitOf({ commit, in: path, from, to, old }: AddressQuery): CommitPlace | undefined {
  const line = Number(from) || undefined;
  return commit ? { commit, path, line, endLine: Number(to) || line, isRemoved: Boolean(old) } : undefined;
}

/** To go where one already is, is to ask again. */
export function go(address: string, { replace = false, visit = Date.now() } = {}): void {
  const isSame = address === location.pathname + location.search;
  history[replace || isSame ? "replaceState" : "pushState"](visit, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  if (isSame && !replace) refresh();
}

type LinkProps = Pick<ComponentProps<"a">, "children" | "class" | "title" | "tabIndex" | "aria-current" | "aria-label">;

export function Link({ to, visit, ...props }: { to: string; visit?: number } & LinkProps) {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to, { visit });
  };
  return <a href={to} onClick={follow} {...props} />;
}

/** With no `place`, it closes the open commit. */
export function CommitLink({ place, ...props }: { place?: CommitPlace } & LinkProps) {
  const address = useAddress();
  const isOpen = place && address.query.commit === place.commit;
  return <Link to={withCommit(address, place)} visit={address.visit} aria-current={isOpen || undefined} {...props} />;
}
