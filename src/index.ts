export { WhereforeError } from "./evidence/errors.js";
