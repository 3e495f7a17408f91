// Stands in for the MCP SDK's platform module, to leave out its JSON Schema validator: a third of the SDK's code,
// needed only to check what a user types into a form, which this server never asks for.
export { default as process } from "node:process";

export class DefaultJsonSchemaValidator {
  getValidator() {
    throw new Error("The build leaves out the MCP SDK's schema validator: see scripts/mcp-shims.js");
  }
}
