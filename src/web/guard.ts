/**
 * Keeps other pages in the same browser out. They can send requests to a loopback port, and by rebinding a DNS name
 * they can read the answers too, so binding to loopback is not enough.
 */
import type { MiddlewareHandler } from "hono";

/** Any port, so that the page also works through a forwarded one. */
const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d{1,5})?$/i;

const HEADERS = {
  "Content-Security-Policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; "),
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

/** A link from anywhere may open the page, which holds no data. Only the page itself may call the API. */
export const guard: MiddlewareHandler = async (context, next) => {
  for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
  const { req } = context;
  const host = req.header("host") ?? "";
  if (!LOOPBACK_HOST.test(host)) return context.json({ error: "This server answers only as localhost." }, 403);
  const origin = req.header("origin") ?? `http://${host}`;
  const site = req.path.startsWith("/api/") ? req.header("sec-fetch-site") : undefined;
  if (origin !== `http://${host}` || (site ?? "same-origin") !== "same-origin") {
    return context.json({ error: "This server answers only its own page." }, 403);
  }
  // No form can send this type, and no script can without asking first.
  if (req.method === "POST" && !/^application\/json\s*(?:;|$)/i.test(req.header("content-type") ?? "")) {
    return context.json({ error: "Send the request as application/json." }, 415);
  }
  return next();
};
