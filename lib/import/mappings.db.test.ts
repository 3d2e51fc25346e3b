import { expect, it } from "vitest";
import { useDatabase } from "@/test/database";
import { findMapping, listMappings, removeMapping, saveMapping } from "./mappings.service";

const database = useDatabase();
const mapping = { map: { answer: "re\0ply" }, set: { model: "m" }, passMark: 7, emptyAsError: true };

it("keeps a mapping until it is replaced or deleted", async () => {
  const { db } = database();
  await saveMapping(db, "our runs", mapping);
  expect(await findMapping(db, "our runs")).toEqual(mapping);
  await expect(findMapping(db, "theirs\0")).rejects.toMatchObject({
    code: "not_found",
    message: expect.stringContaining("our runs"),
  });

  const plain = { map: {}, set: {}, emptyAsError: false };
  await saveMapping(db, "our runs", plain);
  expect(await findMapping(db, "our runs")).toEqual(plain);

  await removeMapping(db, "our runs");
  expect(await listMappings(db)).toEqual([]);
  await expect(removeMapping(db, "our runs")).rejects.toMatchObject({ code: "not_found" });
});

it.each([
  ["a/b", mapping, /cannot name a mapping/],
  ["typo", { ...mapping, map: { modle: "x" } }, /"modle"/],
  ["format", { ...mapping, format: "nothing" }, /no format "nothing"/],
])("refuses %s", async (name, given, message) => {
  await expect(saveMapping(database().db, name, given)).rejects.toThrow(message);
});
