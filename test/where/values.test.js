import { expect, test } from "vitest";
import { library } from "../support/doors.js";
import { makeFolder } from "../support/repo.js";
import { PROJECT } from "./project.js";

const lockOut = (limit) => ({
  "app/login.py": `def lock_out(user):\n    if user.failures > ${limit}:\n        raise Locked(STATE_LOCKED)\n`,
  "app/states.py": 'STATE_LOCKED = "locked"\n',
});

async function valuesShown(files) {
  const { text } = await library(makeFolder({ ...PROJECT, ...files })).selectContext({
    query: "where is a user locked out",
    terms: ["lock_out", "failures"],
  });
  expect(text).toContain("raise Locked");
  return text.match(/^set at .*/gm) ?? [];
}

test.each([
  [
    "a constant in another file, but not in a test",
    { ...lockOut("MOST_TRIES"), "app/limits.py": "MOST_TRIES = 5\n", "test/test_login.py": "MOST_TRIES = 1\n" },
    ["set at app/limits.py:1: MOST_TRIES = 5"],
  ],
  [
    "a constant at the end of a condition, with a space after its colon",
    {
      "app/login.py": lockOut("MOST_TRIES")["app/login.py"].replaceAll("\n", " \n"),
      "app/limits.py": "MOST_TRIES = 5\n",
    },
    ["set at app/limits.py:1: MOST_TRIES = 5"],
  ],
  [
    "a number that the name has too",
    { ...lockOut("S3_TRIES"), "app/limits.py": "S3_TRIES = 3\n" },
    ["set at app/limits.py:1: S3_TRIES = 3"],
  ],
  [
    "a key of a settings file",
    { ...lockOut('config["most_tries"]'), "config/app.yml": "login:\n  most_tries: 5\n" },
    ["set at config/app.yml:2: most_tries: 5"],
  ],
  [
    "a default in another spelling, and the constant that it takes",
    {
      ...lockOut("settings.mostTries"),
      "app/setup.py": 'def setup(store):\n    store.set_default("most_tries", base.USUAL)\n',
      "app/base.py": "USUAL = 5\n",
    },
    ['set at app/setup.py:2: store.set_default("most_tries", base.USUAL)', "set at app/base.py:1: USUAL = 5"],
  ],
  [
    "nothing for a constant with two values",
    { ...lockOut("MOST_TRIES"), "app/a.py": "MOST_TRIES = 5\n", "app/b.py": "MOST_TRIES = 6\n" },
    [],
  ],
])("a reply says where a tested name gets its value: %s", async (_, files, expected) => {
  expect(await valuesShown(files)).toEqual(expected);
});
