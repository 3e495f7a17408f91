/** What is in view: the reading position that Back returns to, and the parts that are worth loading. */
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useAddress } from "./router.js";

type Box = RefObject<HTMLElement | null>;
/** Parts that were never shown have only a guessed height, so the first one in view is remembered, where it has an id. */
type ScrollPosition = { id?: string; pixels: number };

const positions = new Map<string, ScrollPosition>();

/** Once `isReady`, scrolls `box` to where it was on this visit. On a new visit, it calls `start`. */
export function useReadingPosition(box: Box, name: string, isReady: boolean, start?: () => void): void {
  const key = `${useAddress().visit} ${name}`;
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || !isReady) return undefined;
    const known = positions.get(key);
    if (known) restore(element, known);
    else start?.();
    const remember = () => void positions.set(key, positionOf(element));
    remember();
    element.addEventListener("scroll", remember);
    return () => element.removeEventListener("scroll", remember);
  }, [key, isReady]);
}

function positionOf(box: Element): ScrollPosition {
  const { top } = box.getBoundingClientRect();
  let part: Element | undefined = box;
  do part = [...part.children].find((child) => child.getBoundingClientRect().bottom > top);
  while (part && !part.id);
  return part && box.scrollTop > 0
    ? { id: part.id, pixels: top - part.getBoundingClientRect().top }
    : { pixels: box.scrollTop };
}

function restore(box: Element, { id, pixels }: ScrollPosition): void {
  const part = id ? document.getElementById(id) : undefined;
  part?.scrollIntoView();
  box.scrollTop = part
    ? box.scrollTop + part.getBoundingClientRect().top - box.getBoundingClientRect().top + pixels
    : pixels;
}

/** `guess` stands until the browser has laid the page out. */
export function useIsInView(box: Box, guess = false): boolean {
  const [isInView, setInView] = useState(guess);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)?.isIntersecting ?? false));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return isInView;
}
