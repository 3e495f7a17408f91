/** The ways in which a read can fail that a caller may want to tell apart. Each says what to do. */
import { CouldNotLook } from "../../evidence/call.js";
import { SERVICES, type Server } from "../services.js";

/** The service answered that there is no such thing, or none that this user may see. */
export class Absent extends CouldNotLook {
  readonly status: number;

  constructor(status: number, what: string, { service, tokenVariables }: Server, hasToken: boolean) {
    const remedy = hasToken ? "or the token may not read it" : `or it is private; set ${tokenVariables}`;
    const unseen = `${what} is not on ${SERVICES[service].name}, ${remedy}`;
    super("unavailable", status === 410 ? `${what} was deleted` : unseen);
    this.status = status;
  }
}

/** This one thing may not be read, though others may. */
export class Forbidden extends CouldNotLook {
  constructor(what: string) {
    super("unavailable", `the token may not read ${what}; use one that may`);
  }
}

/** It is not in the cache, and no request may be made. */
export class NotCached extends CouldNotLook {
  constructor(what: string) {
    super("unavailable", `${what} is not in the cache; ask without --offline`);
  }
}

/** For a list that has more pages than are read. */
export function tooLong(what: string): CouldNotLook {
  return new CouldNotLook("unavailable", `${what} is too long to read to its end`);
}

/** For a status that is neither an answer nor an absence. */
export function failureOf(status: number, what: string, server: Server, hasToken: boolean): CouldNotLook {
  const { name } = SERVICES[server.service];
  if (status === 403 && hasToken) return new Forbidden(what);
  if (status === 408) return new CouldNotLook("timeout", `${name} ran out of time for ${what}; ask again later`);
  if (status !== 401 && status !== 403)
    return new CouldNotLook("unavailable", `${name} failed (${status}); ask again later`);
  const remedy = `${hasToken ? "check" : "set"} ${server.tokenVariables}`;
  const otherwise = server.service === "github" ? ", or run `gh auth login`" : "";
  return new CouldNotLook("unavailable", `${name} refused the request (${status}); ${remedy}${otherwise}`);
}
